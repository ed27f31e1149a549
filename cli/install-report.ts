// How `setup` and `uninstall` word their plans and results.
import { type AgentChange, isChanged } from '../core/install/agents';
import { fromHome } from '../core/install/command-name';
import type { Machine } from '../core/machine';
import type { FileChange } from '../core/install/registration';
import { visibleText } from '../core/text';

const WORDS: Record<FileChange['action'], { planned: string; done: string }> = {
  create: { planned: 'create', done: 'created' },
  edit: { planned: 'edit', done: 'edited' },
  delete: { planned: 'delete', done: 'deleted' },
  unchanged: { planned: 'keep', done: 'unchanged' },
  failed: { planned: 'skip', done: 'skipped' },
};

/** Each agent's name, and under it a line for each of its files. `detail` adds our entries. */
export function describeAgents(
  agents: AgentChange[],
  machine: Machine,
  tense: 'planned' | 'done',
  detail = false,
): string[] {
  return agents.flatMap(({ name, files }) => {
    const shown = files.filter(({ action }) => action !== 'unchanged');
    if (shown.length === 0) return [`${name}: up to date`];
    return [
      name,
      ...shown.flatMap((change) => [
        `  ${WORDS[change.action][tense].padEnd(7)} ${fromHome(change.file, machine)}`,
        ...(detail ? entryLines(change).map((line) => `      ${line}`) : []),
      ]),
    ];
  });
}

export function hasChanges(agents: AgentChange[]): boolean {
  return agents.some(({ files }) => files.some(isChanged));
}

/** The other agents have gone on, so only the exit status and these lines say that one did not. */
export function reportProblems(problems: string[]): void {
  for (const problem of problems) console.error(`taskbell: ${problem}`);
  if (problems.length > 0) process.exitCode = 1;
}

/** For `--agents a,b`. */
export function parseAgentList(text: string, earlier: string[] = []): string[] {
  return [
    ...earlier,
    ...text
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean),
  ];
}

/** Our entries, never the user's own lines, which may hold secrets. */
function entryLines(change: FileChange): string[] {
  if (change.action === 'failed') return [];
  return change.entries.map((entry) =>
    visibleText(
      entry.kind === 'file'
        ? entry.text.replace(/\s*\n\s*/g, ' ')
        : `${entry.path.join('.')}: ${JSON.stringify(entry.value)}`,
    ),
  );
}
