import assert from 'node:assert/strict';
import { quotePosix } from '../core/install/quoting';
import { findProgram, howToGet } from '../scripts/programs.mjs';
import { HOOK_LOG } from '../test/rig/hook-calls';
import { startNtfy } from '../test/rig/ntfy';
import { ORDINARY, pick } from './commands';
import { install } from './product';
import { compare, durationOf } from './stopwatch';

/** What every shell command of an agent waits for. */
export async function measureGate(): Promise<void> {
  const ntfy = await startNtfy();
  const product = await install(ntfy, { GATE_TIMEOUT: 5 });
  const { sandbox } = product;
  for (const [row, call] of [
    [{ what: 'Hook on an ordinary command, launcher included', atMost: 1.3 }, 'launchGate'],
    [{ what: "The same, through the agent's shell" }, 'gate'],
  ] as const) {
    await compare(sandbox, 150, [row], async (round) => {
      const duration = await durationOf(product[call](pick(ORDINARY, round)));
      assert.equal(sandbox.readJsonLines(HOOK_LOG).at(-1).detail, 'an ordinary command', pick(ORDINARY, round));
      return [duration];
    });
  }

  const peer = findProgram('cc-safety-net');
  if (!peer) return console.log(`  ${howToGet('cc-safety-net')}`);
  const line = `${quotePosix(process.execPath)} ${quotePosix(peer)} hook --coding-cli`;
  const judge = (command: string) => product.runLine(line, 'PreToolUse', { tool_input: { command } });
  assert.match((await judge('git reset --hard').child.done).stdout, /"deny"/, 'cc-safety-net is not judging');
  await compare(sandbox, 50, [{ what: 'cc-safety-net on the same commands' }], async (round) => [
    await durationOf(judge(pick(ORDINARY, round))),
  ]);
}
