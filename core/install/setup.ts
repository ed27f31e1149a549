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
  /** Agents to add. Those that are registered stay so. By default, all that are detected if none is registered. */
  agents?: string[];
}

export interface SetupPlan {
  agents: AgentChange[];
  approvals: boolean;
  /** The keys that change. The values may be secret. */
  settings: SettingChanges;
  /** The text of the settings that it was made from. */
  basis: string | undefined;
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

/** Applying the plan could now replace a paired topic, take the gate out, or give a token to another server. */
export class OutdatedPlan extends UserError {}

/** Changes nothing. */
export function planSetup(machine: Machine, choices: SetupChoices): SetupPlan {
  const { config } = pathsOf(machine);
  const basis = readIfPresent(config);
  const saved = readSettings(config);
  const settings = settingChanges(machine, saved, choices);
  const [problem] = saved.problems(Object.keys(KEYS).filter((name) => !(name in settings)));
  if (problem) throw new UserError(problem);
  const approvals = choices.approvals ?? saved.get('APPROVALS') ?? false;
  // The registered ones always take part, since approvals are on or off for all.
  const survey = surveyAgents(machine);
  const registered = survey.filter((agent) => agent.registered);
  const added =
    choices.agents ?? (registered.length > 0 ? [] : survey.filter((agent) => agent.detected).map(({ id }) => id));
  const ids = [...added, ...registered.map(({ id }) => id)];
  const agents = changeAgents(machine, ids, goalOf(approvals), planFile, (_machine, adapter) =>
    (added.includes(adapter.id) ? filesOf : filesInUse)(machine, adapter),
  );
  return { agents, approvals, settings, basis };
}

/** The runtime comes first, so that no entry ever names a launcher that is not there. */
export function applySetup(machine: Machine, source: RuntimeSource, plan: SetupPlan): SetupResult {
  const paths = pathsOf(machine);
  const isNewRuntime = installRuntime(machine, source);
  updateLedger(machine, (ledger) => ledger.folders.push(...missingFolders(paths.settings)));
  whileLocked(machine, () => {
    if (readIfPresent(paths.config) !== plan.basis) {
      throw new OutdatedPlan(`${paths.config} changed in the meantime, so set-up has stopped. Run set-up again.`);
    }
    saveSettings(paths.config, plan.settings);
  });
  chmodSync(paths.settings, 0o700);
  const ids = plan.agents.map(({ id }) => id);
  const shown = plan.agents.flatMap(({ files }) => files.map(({ file }) => file));
  const agents = changeAgents(machine, ids, goalOf(plan.approvals), applyFile, (_machine, adapter) =>
    filesOf(machine, adapter).filter(({ file }) => shown.includes(file)),
  );
  const changedIds = agents.filter(({ files }) => files.some(isChanged)).map(({ id }) => id);
  return {
    agents,
    changed: isNewRuntime || changedIds.length > 0 || Object.keys(plan.settings).length > 0,
    problems: problemsOf(agents),
    nextSteps: adaptersNamed(ids).flatMap((adapter) => [
      ...obstaclesOf(machine, adapter),
      ...(changedIds.includes(adapter.id) ? adapter.nextSteps(setupOf(machine, plan.approvals)) : []),
    ]),
  };
}

export function goalOf(approvals: boolean): Goal {
  return approvals ? 'gated' : 'plain';
}
