import type { Command } from 'commander';
import { UserError } from '../core/errors';
import type { AgentChange } from '../core/install/agents';
import { fromHome, taskbellCommand } from '../core/install/command-name';
import { applyUninstall, planUninstall, type UninstallChoices } from '../core/install/uninstall';
import { thisMachine } from '../core/machine';
import { pathsOf } from '../core/paths';
import { describeAgents, hasChanges, parseAgentList, reportProblems } from './install-report';
import { isInteractive } from './keyboard';
import { agree, stop } from './setup-prompts';

export function addUninstall(program: Command): void {
  program
    .command('uninstall')
    .description("remove TaskBell's entries from your agents")
    .option('--agents <ids>', 'only these agents, separated by commas', parseAgentList)
    .option('--purge', "remove TaskBell's own files too: runtime, settings, logs and backups")
    .option('-y, --yes', 'ask nothing')
    .action(uninstall);
}

async function uninstall({ yes, ...choices }: UninstallChoices & { yes?: boolean }): Promise<void> {
  const machine = thisMachine();
  const paths = pathsOf(machine);
  const ownFolders = [paths.data, paths.settings].map((folder) => fromHome(folder, machine));
  const plan = planUninstall(machine, choices);
  if (!yes && (plan.purge || hasChanges(plan.agents))) {
    if (!isInteractive())
      throw new UserError('Uninstall asks first, and this is not a terminal. Add --yes to go ahead.');
    const own = plan.purge ? ['TaskBell', ...ownFolders.map((folder) => `  delete  ${folder}`)] : [];
    console.log([...describeAgents(affected(plan.agents), machine, 'planned'), ...own].join('\n'));
    if (!(await agree('Remove TaskBell from these?', true))) stop();
  }

  const { agents, purged, problems } = await applyUninstall(machine, plan);
  const lines = describeAgents(affected(agents), machine, 'done');
  if (hasChanges(agents)) lines.push('', 'Restart agents that are running, since they may still call TaskBell.');
  else if (problems.length === 0) lines.push('No agent had an entry to remove.');
  if (purged) lines.push(`Deleted ${ownFolders.join(' and ')}.`);
  else if (!choices.agents && hasChanges(agents) && problems.length === 0) {
    lines.push(`Your settings and the runtime stay. To remove them too: ${taskbellCommand(machine)} uninstall --purge`);
  }
  console.log(lines.join('\n'));
  reportProblems(problems);
}

function affected(agents: AgentChange[]): AgentChange[] {
  return agents.filter(({ files }) => files.some(({ action }) => action !== 'unchanged'));
}
