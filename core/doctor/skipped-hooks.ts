import type { Adapter, HookList } from '../agents/adapter';
import { Payload } from '../agents/payload';
import { findOnPath } from '../install/probe';
import type { Machine } from '../machine';
import type { Finding } from './finding';
import { tryProgram } from './trial';

/** Asks the agent itself whether it will run our hooks. `ours` has each entry's command, by the part that it is. */
export async function checkSkippedHooks(
  machine: Machine,
  { hookList }: Adapter,
  ours: { part: string; command: string }[],
  fix: string,
): Promise<Finding[]> {
  if (!hookList || ours.length === 0) return [];
  const answer = await ask(machine, hookList);
  if (typeof answer === 'string')
    return [{ state: 'warning', text: `could not be asked whether it trusts the hooks: ${answer}.`, fix }];
  // Several events share one command, and each is trusted by itself.
  const count = (commands: string[], command: string): number => commands.filter((each) => each === command).length;
  const wanted = ours.map(({ command }) => command);
  const skipped = ours.filter(({ command }) => count(answer.commands, command) < count(wanted, command));
  if (skipped.length === 0) return [{ state: 'ok', text: 'trusts every hook.' }];
  const parts = new Intl.ListFormat('en-GB').format(new Set(skipped.map(({ part }) => part)));
  const cause = answer.warnings[0] ?? 'not trusted, or switched off';
  return [{ state: 'failed', text: `skips ${parts}: ${cause}.`, fix }];
}

/** Its answer, or why there is none. */
async function ask(machine: Machine, hookList: HookList): Promise<NonNullable<ReturnType<HookList['read']>> | string> {
  const command = findOnPath(machine, hookList.program);
  if (!command) return `${hookList.program} is not on PATH`;
  const input = hookList.questions(machine).map((question) => `${JSON.stringify(question)}\n`);
  // On Windows it is a batch file, which needs a shell.
  const invocation =
    machine.platform === 'win32'
      ? { command: [`"${command}"`, ...hookList.args].join(' ') }
      : { command, args: hookList.args };
  let answer: ReturnType<HookList['read']>;
  const problem = await tryProgram(machine, invocation, input.join(''), (output) => {
    const lines = output.split('\n').flatMap((line) => Payload.parse(line) ?? []);
    answer = lines.map((line) => hookList.read(line)).find(Boolean);
    return answer !== undefined;
  });
  return answer ?? String(problem);
}
