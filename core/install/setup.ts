import { chmodSync } from 'node:fs';
import { UserError } from '../errors';
import type { Machine } from '../machine';
import { pathsOf } from '../paths';
import { readIfPresent } from '../private-files';
import { KEYS } from '../settings/keys';
import { type SettingChanges, saveSettings } from '../settings/save';
import { readSettings } from '../settings/settings';
import { type AgentChange, adaptersNamed, changeAgents, isChanged, problemsOf, surveyAgents } from './agents';
import { missingFolders } from './config-file';
import { updateLedger } from './ledger';
import { whileLocked } from './lock';
import { obstaclesOf } from './obstacles';
import { applyFile, filesInUse, filesOf, type Goal, planFile, setupOf } from './registration';
import { installRuntime, type RuntimeSource } from './runtime';
import { type SettingChoices, settingChanges } from './setup-settings';

export interface SetupChoices extends SettingChoices {
  /** Agents to add. By default, all that are detected if none is registered. */
  agents?: string[];
  /** Agents to take out. The other registered ones stay. */
  dropped?: string[];
}

export interface SetupPlan {
  agents: AgentChange[];
  dropped: AgentChange[];
  approvals: boolean;
  /** The keys that change. The values may be secret. */
  settings: SettingChanges;
  /** What it was made from: the text of the settings, and the agents that were registered. */
  basis: { config: string | undefined; registered: string[] };
}

export interface SetupResult {
  agents: AgentChange[];
  /** Whether any file changed. */
  changed: boolean;
  /** One line for each file that was left alone. */
  problems: string[];
  /** What only the user can do now. */
  nextSteps: string[];
}

/** Applying the plan could now replace a paired topic, leave an agent without its gate, or give a token to another server. */
export class OutdatedPlan extends UserError {}

/** Changes nothing. */
export function planSetup(machine: Machine, choices: SetupChoices): SetupPlan {
  const { config } = pathsOf(machine);
  const configText = readIfPresent(config);
  const saved = readSettings(config);
  const settings = settingChanges(machine, saved, choices);
  const [problem] = saved.problems(Object.keys(KEYS).filter((name) => !(name in settings)));
  if (problem) throw new UserError(problem);
  const approvals = choices.approvals ?? saved.get('APPROVALS') ?? false;
  // The registered ones always take part, since approvals are on or off for all.
  const survey = surveyAgents(machine);
  const registered = survey.filter((agent) => agent.registered).map(({ id }) => id);
  const added =
    choices.agents ?? (registered.length > 0 ? [] : survey.filter((agent) => agent.detected).map(({ id }) => id));
  const ids = [...added, ...registered].filter((id) => !choices.dropped?.includes(id));
  const agents = changeAgents(machine, ids, goalOf(approvals), planFile, (_machine, adapter) =>
    (added.includes(adapter.id) ? filesOf : filesInUse)(machine, adapter),
  );
  const dropped = changeAgents(machine, choices.dropped ?? [], 'none', planFile);
  return { agents, dropped, approvals, settings, basis: { config: configText, registered } };
}

/** The runtime comes first, so that no entry ever names a launcher that is not there. */
export function applySetup(machine: Machine, source: RuntimeSource, plan: SetupPlan): SetupResult {
  const paths = pathsOf(machine);
  const isNewRuntime = installRuntime(machine, source);
  updateLedger(machine, (ledger) => ledger.folders.push(...missingFolders(paths.settings)));
  const ids = plan.agents.map(({ id }) => id);
  const shown = plan.agents.flatMap(({ files }) => files.map(({ file }) => file));
  const { agents, dropped } = whileLocked(machine, () => {
    refuseOutdated(machine, plan);
    saveSettings(paths.config, plan.settings);
    chmodSync(paths.settings, 0o700);
    return {
      // First, since a link can give a dropped agent the same file as one that stays.
      dropped: changeAgents(
        machine,
        plan.dropped.map(({ id }) => id),
        'none',
        applyFile,
      ),
      agents: changeAgents(machine, ids, goalOf(plan.approvals), applyFile, (_machine, adapter) =>
        filesOf(machine, adapter).filter(({ file }) => shown.includes(file)),
      ),
    };
  });
  const changedIds = [...dropped, ...agents].filter(({ files }) => files.some(isChanged)).map(({ id }) => id);
  return {
    agents,
    changed: isNewRuntime || changedIds.length > 0 || Object.keys(plan.settings).length > 0,
    problems: problemsOf([...dropped, ...agents]),
    nextSteps: adaptersNamed(ids).flatMap((adapter) => [
      ...obstaclesOf(machine, adapter),
      ...(changedIds.includes(adapter.id) ? adapter.nextSteps(setupOf(machine, plan.approvals)) : []),
    ]),
  };
}

function refuseOutdated(machine: Machine, { basis }: SetupPlan): void {
  const agentsDiffer = surveyAgents(machine).some(({ id, registered }) => registered !== basis.registered.includes(id));
  if (agentsDiffer || readIfPresent(pathsOf(machine).config) !== basis.config) {
    throw new OutdatedPlan(
      "TaskBell's settings or agents changed in the meantime, so set-up has stopped. Run set-up again.",
    );
  }
}

export function goalOf(approvals: boolean): Goal {
  return approvals ? 'gated' : 'plain';
}
