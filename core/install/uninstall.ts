import { rmSync } from 'node:fs';
import { ADAPTERS } from '../agents/registry';
import { UserError } from '../errors';
import { dialRunningHub } from '../hub/client';
import { retire } from '../hub/election';
import type { Machine } from '../machine';
import { pathsOf } from '../paths';
import { type AgentChange, changeAgents, problemsOf, surveyAgents } from './agents';
import { removeEmptyFolders } from './config-file';
import { readLedger } from './ledger';
import { removeFromPath } from './path-command';
import { applyFile, planFile } from './registration';

export interface UninstallChoices {
  /** By default, all. */
  agents?: string[];
  /** Removes TaskBell's own files too: the runtime, settings, logs and backups. */
  purge?: boolean;
}

export interface UninstallPlan {
  agents: AgentChange[];
  purge: boolean;
}

export interface UninstallResult {
  agents: AgentChange[];
  purged: boolean;
  problems: string[];
}

/** Changes nothing. */
export function planUninstall(machine: Machine, { agents, purge = false }: UninstallChoices): UninstallPlan {
  const ids = agents ?? ADAPTERS.map(({ id }) => id);
  const plan = { agents: changeAgents(machine, ids, 'none', planFile), purge };
  const others = purge ? surveyAgents(machine).filter(({ id, registered }) => registered && !ids.includes(id)) : [];
  if (others.length === 0) return plan;
  const names = others.map(({ name }) => name).join(', ');
  throw new UserError(
    `--purge would remove the runtime, which is still used by ${names}. Leave out --purge or --agents.`,
  );
}

export async function applyUninstall(machine: Machine, plan: UninstallPlan): Promise<UninstallResult> {
  const agents = changeAgents(
    machine,
    plan.agents.map(({ id }) => id),
    'none',
    applyFile,
  );
  const problems = problemsOf(agents);
  if (!plan.purge) return { agents, purged: false, problems };
  // Without its launcher, a gate entry would block every command.
  if (problems.length > 0) {
    return {
      agents,
      purged: false,
      problems: [...problems, "TaskBell's own files stay while an entry may still need them."],
    };
  }
  await purge(machine);
  return { agents, purged: true, problems };
}

async function purge(machine: Machine): Promise<void> {
  const paths = pathsOf(machine);
  const hub = await dialRunningHub(paths);
  if (hub) await retire(hub);
  removeFromPath(machine);
  const { folders } = readLedger(machine);
  for (const folder of [paths.settings, paths.data]) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  removeEmptyFolders(folders);
}
