import { type AgentChange, isChanged, problemsOf } from '../../core/install/agents';
import { fromHome } from '../../core/install/command-name';
import type { Machine } from '../../core/machine';

const VERBS = { create: 'Create', edit: 'Edit', delete: 'Delete' };

/** A line for each file that would change, and for each that cannot. */
export function describeChanges(machine: Machine, agents: AgentChange[]): string[] {
  const lines = agents.flatMap(({ name, files }) =>
    files.flatMap(({ action, file }) =>
      action === 'failed' || action === 'unchanged' ? [] : `• ${VERBS[action]} ${fromHome(file, machine)} (${name})`,
    ),
  );
  return [...lines, ...problemsOf(agents).map((problem) => `• ${problem}`)];
}

export function namesOfChanged(agents: AgentChange[]): string {
  const names = agents.filter(({ files }) => files.some(isChanged)).map(({ name }) => name);
  return new Intl.ListFormat('en').format(names);
}
