import { Command, CommanderError } from 'commander';
import { messageOf, UserError } from '../core/errors';
import { VERSION } from '../core/version';

/** Each file adds the command that it is named for, and its relatives. The order is that of `--help`. */
const COMMANDS: Record<string, () => Promise<(program: Command) => void>> = {
  setup: async () => (await import('./setup')).addSetup,
  doctor: async () => (await import('./doctor')).addDoctor,
  pair: async () => (await import('./pair')).addPair,
  notify: async () => (await import('./notify')).addNotify,
  ask: async () => (await import('./ask')).addAsk,
  run: async () => (await import('./run')).addRun,
  snooze: async () => (await import('./snooze')).addSnooze,
  inbox: async () => (await import('./inbox')).addInbox,
  grants: async () => (await import('./grants')).addGrants,
  log: async () => (await import('./log')).addLog,
  explain: async () => (await import('./explain')).addExplain,
  'answer-page': async () => (await import('./answer-page')).addAnswerPage,
  mcp: async () => (await import('./mcp')).addMcp,
  uninstall: async () => (await import('./uninstall')).addUninstall,
};

async function main(): Promise<void> {
  const program = new Command('taskbell')
    .description('Pings you when a coding agent needs you, and lets you answer from the editor or your phone.')
    .version(VERSION)
    .enablePositionalOptions()
    .configureOutput({
      outputError: (text, write) => write(`${usageLine(text)}\n`),
    })
    .exitOverride();
  // Loading them all would double the time that a script waits.
  const all = Object.entries(COMMANDS);
  const named = all.filter(([name]) => name === process.argv[2]);
  for (const [, load] of named.length > 0 ? named : all) (await load())(program);
  await program.parseAsync();
}

function usageLine(commanderText: string): string {
  const cause = commanderText
    .trim()
    .replace(/^error: /, '')
    .replaceAll('\n', ' ')
    .replace(/\.$/, '');
  const mayBeOfItsCommand = cause.startsWith('unknown option') && process.argv[2] === 'explain';
  return `taskbell: ${cause}. ${mayBeOfItsCommand ? 'Put -- before the command, or add' : 'Add'} --help to see the usage.`;
}

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  console.error(`taskbell: ${messageOf(error)}`);
  process.exitCode = error instanceof UserError ? 2 : 1;
});
