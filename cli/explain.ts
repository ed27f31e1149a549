import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { hookSettingsPaths } from '../core/agents/registry';
import { thisMachine } from '../core/machine';
import { pathsOf } from '../core/paths';
import { readIfPresent } from '../core/private-files';
import { type Judgement, judgeCommand, type Shell } from '../core/risk/judge';
import { parseRules } from '../core/risk/user-rules';
import { commandOverrides } from '../core/settings/overrides';
import { readSettings } from '../core/settings/settings';

interface Options {
  json?: boolean;
  shell: Shell;
  cwd?: string;
}

export function addExplain(program: Command): void {
  program
    .command('explain')
    .description('say whether the gate would ask about a command, and why')
    .argument('<command...>', 'the command, in quotes and after --; it is not run')
    .option('--json', 'print JSON')
    .addOption(
      new Option('--shell <shell>', 'the language of the command').choices(['bash', 'powershell']).default('bash'),
    )
    .option('--cwd <dir>', 'the folder that it would run in (default: this one)')
    .action(explain);
}

function explain(words: string[], { json, shell, cwd = '.' }: Options): void {
  const machine = thisMachine();
  const paths = pathsOf(machine);
  const { rules, problems } = parseRules(readIfPresent(paths.rules) ?? '');
  for (const problem of problems) console.error(`taskbell: ${paths.rules}, ${problem}.`);
  const judgement = judgeCommand(commandLine(words), {
    // A Windows folder can be named from any system.
    cwd: /^[a-z]:[\\/]/i.test(cwd) ? cwd : resolve(cwd),
    home: machine.home,
    shell,
    guarded: { hookSettings: hookSettingsPaths(machine) },
    rules,
  });
  const gatesAll = readSettings(paths.config, commandOverrides(machine.env)).get('GATE_ALL');
  const { line, ...result } = describe(judgement, gatesAll);
  console.log(json ? JSON.stringify(result) : line);
}

/** Several words have been through the user's shell already, and get back the quotes that it took. */
function commandLine(words: string[]): string {
  const quoted = (word: string): string => (/\s/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : word);
  return (words.length === 1 ? words : words.map(quoted)).join(' ');
}

function describe(
  judgement: Judgement,
  gatesAll: boolean,
): { risky: boolean; kind: string | null; reason: string; line: string } {
  if (judgement.action !== 'pass') {
    const { action, kind, reason } = judgement;
    return { risky: true, kind, reason, line: `The gate would ${action}: this ${reason} (${kind}).` };
  }
  if (gatesAll) {
    const reason = 'runs while GATE_ALL is on';
    return { risky: true, kind: 'gate-all', reason, line: `The gate would ask: this ${reason}.` };
  }
  const reason = 'does nothing that the gate asks about';
  return { risky: false, kind: null, reason, line: `The gate would not ask: this ${reason}.` };
}
