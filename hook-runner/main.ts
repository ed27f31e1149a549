// One hook call: `hook.cjs <agent id> <role>`, the payload on stdin, the verdict on stdout.
import { writeSync } from 'node:fs';
import type { Reply } from '../core/agents/hooks';
import { messageOf } from '../core/errors';
import { thisMachine } from '../core/machine';
import { runHook } from './hook';
import { isStdinStuck } from './stdin';

export { compileMore, kindOfRun } from './code-cache';

/** To a gate's caller this means "block". After a crash, a `wake` hook must not wake and no other may block. */
const BLOCK = 2;

const [agent = '', role = '', argument] = process.argv.slice(2);

const failure = ['event', 'prompt', 'tool', 'wake'].includes(role) ? 0 : BLOCK;

function leave({ stdout, stderr, exitCode = 0 }: Reply): void {
  try {
    if (stdout) writeSync(1, `${JSON.stringify(stdout)}\n`);
    if (stderr) writeSync(2, `${stderr}\n`);
  } catch {
    // The agent has stopped listening.
    exitCode = failure;
  }
  // Node waits at exit for a read that is under way, however it is asked to go.
  if (isStdinStuck()) process.kill(process.pid, 'SIGKILL');
  process.exit(exitCode);
}

function crash(error: unknown): void {
  leave({ stderr: `TaskBell's hook failed: ${messageOf(error)}`, exitCode: failure });
}

process.on('uncaughtException', crash);
runHook(thisMachine(), agent, role, role === 'wake' ? undefined : argument).then(leave, crash);
