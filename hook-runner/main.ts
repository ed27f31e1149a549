// One hook call: `hook.cjs <agent id> gate|event`, the payload on stdin, the verdict on stdout.
import { writeSync } from 'node:fs';
import type { Reply } from '../core/agents/hooks';
import { messageOf } from '../core/errors';
import { thisMachine } from '../core/machine';
import { runHook } from './hook';
import { isStdinStuck } from './stdin';

export { prepareCache } from './code-cache';

/** To a gate's caller this means "block". Event hooks never exit with it. */
const BLOCK = 2;

const [agent = '', role = '', argument] = process.argv.slice(2);

function leave({ stdout, stderr, exitCode = 0 }: Reply): void {
  try {
    if (stdout) writeSync(1, `${JSON.stringify(stdout)}\n`);
    if (stderr) writeSync(2, `${stderr}\n`);
  } catch {
    // The agent has stopped listening.
    exitCode = role === 'event' ? 0 : BLOCK;
  }
  // Node waits at exit for a read that is under way, however it is asked to go.
  if (isStdinStuck()) process.kill(process.pid, 'SIGKILL');
  process.exit(exitCode);
}

function crash(error: unknown): void {
  leave({ stderr: `TaskBell's hook failed: ${messageOf(error)}`, exitCode: role === 'event' ? 0 : BLOCK });
}

process.on('uncaughtException', crash);
runHook(thisMachine(), agent, role, argument).then(leave, crash);
