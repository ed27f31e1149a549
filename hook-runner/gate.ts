// Runs before every shell command. Until a verdict is risky it needs no hub, socket, schema or masking.
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Action } from '../core/agents/hooks';
import { type HookedAdapter, hookSettingsPaths } from '../core/agents/registry';
import { messageOf } from '../core/errors';
import type { Machine } from '../core/machine';
import { type Paths, pathsOf } from '../core/paths';
import { judgeCommand, judgeFileRead, judgeFileWrite, type Judgement, type Scene } from '../core/risk/judge';
import { parseRules } from '../core/risk/user-rules';
import { GATE_KEYS } from '../core/settings/keys';
import { agentOverrides } from '../core/settings/overrides';
import { readSettings, type Settings } from '../core/settings/settings';
import type { Risk } from './approval';
import { offerForCache } from './code-cache';
import { type Call, type Conclusion, noOpinion } from './call';

/** Only judged, so that the code cache holds the parts of the classifier that most commands need. */
const EVERYDAY = [
  'cd src && npm run build 2>&1 | tail -20',
  'git add -A; git commit -m "$(cat <<\'EOF\'\nFix it\nEOF\n)" && git status',
  'for f in *.ts; do grep -n "$HOME" "${f}" > /tmp/out || rm -f /tmp/out; done',
  'CI=1 python3 -m pytest -q; find . -name "*.md" | xargs wc -l; sed -n 1,9p a; ls -la; cat a',
];
const OFF = noOpinion('passed', 'APPROVALS is off');

export async function gate(call: Call): Promise<Conclusion> {
  const settings = readSettings(call.paths.config, agentOverrides(call.machine.env));
  if (settings.get('APPROVALS') === false) return OFF;
  const found = assess(call, settings, offerForCache);
  if (!('judgement' in found)) return found;
  return (await import('./approval')).decide({ ...call, caller: { ...call.caller, cwd: found.cwd } }, found);
}

/** The call's risk, or the conclusion that it has none. */
export function assess(call: Call, settings: Settings, onCommand?: typeof offerForCache): Risk | Conclusion {
  const { machine, paths, adapter, payload, caller } = call;
  const action = adapter.hooks.action(payload, machine);
  if (action.type === 'other') return noOpinion('passed', 'not a tool that the gate looks at');

  const { rules, problems } = readRules(paths);
  const isCommand = action.type === 'command';
  const cwd = isCommand && action.cwd ? resolve(caller.cwd, action.cwd) : caller.cwd;
  const guarded = { hookSettings: hookSettingsPaths(machine) };
  const scene: Scene = { cwd, home: machine.home, shell: isCommand ? action.shell : 'bash', guarded, rules };
  let judgement = judge(action, scene);
  // Asking is no kind of its own: its code would make the cache slower to read before every ordinary command.
  if (isCommand) onCommand?.('command', () => EVERYDAY.map((command) => judgeCommand(command, scene)));
  if (judgement.action === 'pass' && isCommand && settings.get('GATE_ALL')) {
    judgement = { action: 'ask', kind: 'gate-all', reason: 'needs approval, like every command while GATE_ALL is on' };
  }
  if (judgement.action === 'pass') return noOpinion('passed', isCommand ? 'an ordinary command' : 'an ordinary file');

  const [problem] = [...settings.problems(GATE_KEYS), ...problems];
  return { action, judgement, cwd, problem, seconds: settings.get('GATE_TIMEOUT') };
}

/** What cannot be judged is denied. */
export async function gateFailed(
  machine: Machine,
  adapter: HookedAdapter,
  call: Call | undefined,
  problem: string,
): Promise<Conclusion> {
  if (readSettings(pathsOf(machine).config).get('APPROVALS') === false) return OFF;
  const source = { agent: adapter.id, agentName: adapter.name, cwd: call?.caller.cwd ?? process.cwd() };
  return (await import('./approval')).denyUnjudged(pathsOf(machine), source, problem);
}

function judge(action: Exclude<Action, { type: 'other' }>, scene: Scene): Judgement {
  if (action.type === 'command') return judgeCommand(action.command, scene);
  const judgeFile = action.type === 'write' ? judgeFileWrite : judgeFileRead;
  return (
    action.paths.map((path) => judgeFile(path, scene)).find((found) => found.action !== 'pass') ?? { action: 'pass' }
  );
}

function readRules({ rules: file }: Paths): ReturnType<typeof parseRules> {
  try {
    // Most users have no rules, and a thrown ENOENT shows in the time.
    const { rules, problems } = parseRules(statSync(file, { throwIfNoEntry: false }) ? readFileSync(file, 'utf8') : '');
    return { rules, problems: problems.map((problem) => `${file}, ${problem}.`) };
  } catch (error) {
    return { rules: [], problems: [`${file} cannot be read (${messageOf(error)}).`] };
  }
}
