import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { codeOf, messageOf, UserError } from '../core/errors';
import { LIMITS } from '../core/requests/limits';
import { pingContent } from '../core/requests/ping-content';
import { readProcessStatus } from '../core/sessions/terminal';
import { describeDuration, shorten } from '../core/text';
import { asCaller } from './caller';

type Ending = { code: number; problem?: string } | { signal: NodeJS.Signals };

const PASSED_ON: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];
const FROM_THE_KEYBOARD: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];
const IN_A_SHELL = process.platform === 'win32' ? 'taskbell run -- cmd /c …' : "taskbell run -- sh -c '…'";

export function addRun(program: Command): void {
  program
    .command('run')
    .description('run a command and ping with its result; its output, signals and exit code stay its own')
    .argument('<command>')
    .argument('[arguments...]')
    .passThroughOptions()
    .action(run);
}

async function run(command: string, args: string[]): Promise<void> {
  if (!command) throw new UserError('The command is empty. Try: taskbell run -- make release');
  // Invalid settings are refused first, not after an hour's build.
  const ending = await asCaller('Command', async ({ hub, source, overrides }) => {
    const startedAt = Date.now();
    const ended = await runToEnd(command, args);
    if ('problem' in ended) console.error(`taskbell: ${ended.problem}`);
    // Whoever pressed Ctrl+C knows.
    if ('signal' in ended ? ended.signal === 'SIGINT' : ended.code === 128 + constants.signals.SIGINT) return ended;
    const tookMs = Date.now() - startedAt;
    const line = shorten([command, ...args].join(' '), LIMITS.message / 4);
    const event = 'code' in ended && ended.code === 0 ? 'done' : 'error';
    try {
      const content = pingContent(event, line, describeEnding(ended, describeDuration(tookMs)));
      const { deliveries } = await hub.call('ping', { ...content, tookMs, source, overrides });
      const push = deliveries.find(({ surface, result }) => surface === 'phone' && result === 'failed');
      if (push) console.error(`taskbell: phone: ${push.detail}`);
    } catch (error) {
      console.error(`taskbell: the ping was not sent: ${messageOf(error)}`);
    }
    return ended;
  });
  process.exitCode = 'code' in ending ? ending.code : 128 + constants.signals[ending.signal];
  // A shell stops a loop only if its child died of the signal. To Node, SIGUSR1 means "start the debugger".
  if ('signal' in ending && ending.signal !== 'SIGUSR1') process.kill(process.pid, ending.signal);
}

function runToEnd(command: string, args: string[]): Promise<Ending> {
  return new Promise((resolve) => {
    const passOn = (signal: NodeJS.Signals): void => {
      // The terminal has sent a key's signal to the command too, and many commands take a second one as "at once".
      if (!FROM_THE_KEYBOARD.includes(signal) || !hasKeyboard()) child.kill(signal);
    };
    const end = (ending: Ending): void => {
      for (const signal of PASSED_ON) process.off(signal, passOn);
      resolve(ending);
    };
    for (const signal of PASSED_ON) process.on(signal, passOn);
    const child = spawn(command, args, { stdio: 'inherit' });
    child.once('exit', (code, signal) => end(signal ? { signal } : { code: code ?? 1 }));
    child.once('error', (error) =>
      end(
        codeOf(error) === 'ENOENT'
          ? {
              code: 127,
              problem: `${command} was not found. For a pipeline or a shell's own command, use: ${IN_A_SHELL}`,
            }
          : { code: 126, problem: `${command} cannot be run (${codeOf(error)}). Check that it is an executable file.` },
      ),
    );
  });
}

/** Whether this process is in the foreground of a terminal. */
function hasKeyboard(): boolean {
  if (process.platform !== 'linux') return [0, 1, 2].some(isatty);
  const [, , group, , , foreground] = readProcessStatus('self');
  return group === foreground;
}

function describeEnding(ending: Ending, duration: string): string {
  if ('signal' in ending) return `Command was ended by ${ending.signal} after ${duration}`;
  return ending.code === 0
    ? `Command finished in ${duration}`
    : `Command failed with exit code ${ending.code} after ${duration}`;
}
