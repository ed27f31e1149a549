import * as vscode from 'vscode';
import { fromHome } from '../../core/install/command-name';
import { applyUninstall, planUninstall } from '../../core/install/uninstall';
import type { Services } from '../services';
import { say } from '../toasts';
import { describeChanges, namesOfChanged } from './file-changes';

const REMOVE = 'Remove';
const PURGE = 'Remove and Delete Settings';

export async function removeFromAgents({ link, pairing }: Services): Promise<void> {
  const { machine, paths } = link;
  const plan = planUninstall(machine, {});
  const changes = describeChanges(machine, plan.agents);
  const folders = [paths.settings, paths.data].map((folder) => fromHome(folder, machine)).join(' and ');
  const detail = [
    ...(changes.length > 0
      ? ["Only TaskBell's own entries are taken out.", '', ...changes]
      : ['No agent has an entry.']),
    '',
    `Deleting the settings also removes ${folders}, with the topic and the logs.`,
  ].join('\n');
  const buttons = changes.length > 0 ? [REMOVE, PURGE] : [PURGE];
  const pressed = await vscode.window.showWarningMessage(
    'Remove TaskBell from your agents?',
    { modal: true, detail },
    ...buttons,
  );
  if (!pressed) return;

  const { agents, purged, problems } = await applyUninstall(machine, { ...plan, purge: pressed === PURGE });
  if (purged) pairing.dispose();
  if (problems.length > 0) return void say(problems.join(' '), { level: 'warning' });
  const names = namesOfChanged(agents);
  const lines = [names && `TaskBell is removed from ${names}.`, purged && 'Its files are deleted.'];
  void say(lines.filter(Boolean).join(' '));
}
