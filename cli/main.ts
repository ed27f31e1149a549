import { Command, CommanderError } from 'commander';
import { messageOf, UserError } from '../core/errors';
import { VERSION } from '../core/version';
import { addAnswerPage } from './answer-page';
import { addAsk } from './ask';
import { addDoctor } from './doctor';
import { addExplain } from './explain';
import { addGrants } from './grants';
import { addInbox } from './inbox';
import { addLog } from './log';
import { addMcp } from './mcp';
import { addNotify } from './notify';
import { addPair } from './pair';
import { addRun } from './run';
import { addSetup } from './setup';
import { addSnooze } from './snooze';
import { addUninstall } from './uninstall';

/** Each adds its commands to the program. The order is that of `--help`. */
const COMMANDS: ((program: Command) => void)[] = [
  addSetup,
  addDoctor,
  addPair,
  addNotify,
  addAsk,
  addRun,
  addSnooze,
  addInbox,
  addGrants,
  addLog,
  addExplain,
  addAnswerPage,
  addMcp,
  addUninstall,
];

async function main(): Promise<void> {
  const program = new Command('taskbell')
    .description('Pings you when a coding agent needs you, and lets you answer from the editor or your phone.')
    .version(VERSION)
    .enablePositionalOptions()
    .configureOutput({
      outputError: (text, write) => write(`${usageLine(text)}\n`),
    })
    .exitOverride();
  for (const addCommand of COMMANDS) addCommand(program);
  await program.parseAsync();
}

function usageLine(commanderText: string): string {
  const cause = commanderText
    .trim()
    .replace(/^error: /, '')
    .replaceAll('\n', ' ')
    .replace(/\.$/, '');
  return `taskbell: ${cause}. Add --help to see the usage.`;
}

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  console.error(`taskbell: ${messageOf(error)}`);
  process.exitCode = error instanceof UserError ? 2 : 1;
});
