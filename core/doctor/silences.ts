import { adapterById } from '../agents/registry';
import { readHookCalls, silences } from '../logs/hook-history';
import { pathsOf } from '../paths';
import { describeAge, type Examination, type Finding } from './finding';

const SHOWN = 5;

/** The last hook calls that raised no ping, and why. A cause that repeats is shown once. */
export function explainSilences({ machine }: Examination): Finding[] {
  const latest = new Map<string, Finding>();
  for (const { time, agent, hook, role, result, detail } of silences(readHookCalls(pathsOf(machine))).toReversed()) {
    const what = `${adapterById(agent)?.name ?? agent}, ${hook ?? role}: ${detail}`;
    if (!latest.has(what))
      latest.set(what, { state: result === 'failed' ? 'warning' : 'note', text: `${describeAge(time)}, ${what}` });
    if (latest.size === SHOWN) break;
  }
  return latest.size > 0
    ? [...latest.values()]
    : [{ state: 'note', text: 'No hook call has been passed over or has failed.' }];
}
