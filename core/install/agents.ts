import type { Adapter } from '../agents/adapter';
import { ADAPTERS, adapterById } from '../agents/registry';
import { UserError } from '../errors';
import type { Machine } from '../machine';
import { probeOf } from './probe';
import { type AgentFile, type FileChange, filesOf, type Goal, isRegisteredIn } from './registration';

export interface AgentStatus {
  id: string;
  name: string;
  detected: boolean;
  /** Its config has entries of ours. */
  registered: boolean;
}

/** What happens, or would happen, to one agent's files. */
export interface AgentChange {
  id: string;
  name: string;
  files: FileChange[];
}

export function surveyAgents(machine: Machine): AgentStatus[] {
  return ADAPTERS.map((adapter) => ({
    id: adapter.id,
    name: adapter.name,
    detected: adapter.detect(machine, probeOf(machine)),
    registered: filesOf(machine, adapter).some(isRegisteredIn),
  }));
}

/** In the table's order, each once. */
export function adaptersNamed(ids: readonly string[]): Adapter[] {
  const unknown = ids.find((id) => !adapterById(id));
  if (unknown === undefined) return ADAPTERS.filter(({ id }) => ids.includes(id));
  throw new UserError(
    `"${unknown}" is not an agent that TaskBell knows. Choose from ${ADAPTERS.map(({ id }) => id).join(', ')}.`,
  );
}

/** `step` is `planFile` or `applyFile`. `choose` gives an agent's files. */
export function changeAgents(
  machine: Machine,
  ids: readonly string[],
  goal: Goal,
  step: (machine: Machine, target: AgentFile, goal: Goal) => FileChange,
  choose: (machine: Machine, adapter: Adapter) => AgentFile[] = filesOf,
): AgentChange[] {
  return adaptersNamed(ids).map((adapter) => ({
    id: adapter.id,
    name: adapter.name,
    files: choose(machine, adapter).map((target) => step(machine, target, goal)),
  }));
}

export function problemsOf(agents: AgentChange[]): string[] {
  return agents.flatMap(({ files }) => files.flatMap((change) => (change.action === 'failed' ? [change.problem] : [])));
}

export function isChanged({ action }: FileChange): boolean {
  return action !== 'unchanged' && action !== 'failed';
}
