import * as vscode from 'vscode';
import { type AgentStatus, surveyAgents } from '../../core/install/agents';
import { fromHome } from '../../core/install/command-name';
import { proxyHostIn } from '../../core/install/network';
import { addToPath, describeOffer, type PathOffer, pathOffer } from '../../core/install/path-command';
import { applySetup, planSetup, type SetupChoices, type SetupResult } from '../../core/install/setup';
import type { Machine } from '../../core/machine';
import { readSettings, type Settings } from '../../core/settings/settings';
import { reportingFailure } from '../failures';
import { runtimeSource } from '../runtime';
import type { Services } from '../services';
import { say } from '../toasts';
import { askPhone, showPairing } from './pairing';
import { type Choice, choose } from '../choices';
import { tryBanner } from './banner-trial';
import { CONSENTS } from './consents';
import { editorProxy } from './editor-proxy';
import { describeChanges } from './file-changes';
import { confirm } from './prompts';
import { askTestQuestion } from './trials';

const step = (number: number): string => `TaskBell: Set Up (${number}/4)`;

/** Nothing is written before the last dialog, so Escape at any step leaves all as it was. */
export async function setUp(services: Services): Promise<void> {
  const { machine, paths } = services.link;
  const saved = readSettings(paths.config);
  const survey = surveyAgents(machine);
  const agents = await askAgents(survey);
  if (!agents) return;
  const noPhone: Choice<'none'> = { value: 'none', label: '$(vm) No phone', detail: 'Nothing leaves this machine.' };
  const phoneChoice = await askPhone(step(2), saved, [noPhone]);
  if (!phoneChoice) return;
  const approvals = await askApprovals(saved);
  if (approvals === undefined) return;
  const { phone, own } = phoneChoice;
  const extras = await askExtras(machine, saved, approvals && phone !== 'none');
  if (!extras) return;

  const { path, ...consents } = extras;
  const choices: SetupChoices = {
    approvals,
    ...own,
    ...consents,
    ...(phone === 'none' ? { ntfy: 'off' } : { ntfy: 'auto', phone }),
  };
  const dropped = survey.filter(({ id, registered }) => registered && !agents.includes(id)).map(({ id }) => id);
  const added = survey.filter(({ id, registered }) => !registered && agents.includes(id)).map(({ id }) => id);
  const plan = planSetup(machine, { ...choices, agents: added, dropped, editorProxy: editorProxy() });
  const proxy = proxyHostIn(plan.settings);
  const lines = [
    "These files will change. In an agent's config, only TaskBell's own entries do.",
    '',
    ...describeChanges(machine, [...plan.agents, ...plan.dropped]),
    `• Save the settings in ${fromHome(paths.config, machine)}`,
    ...(proxy ? [`• Save the proxy ${proxy} there too, with its login if it has one`] : []),
    `• Copy the scripts that agents call to ${fromHome(paths.data, machine)}`,
    ...(path ? [`• Add ${describeOffer(path, machine)}`] : []),
    ...(phone === 'none' && saved.get('NTFY_TOPIC') ? ['• Forget the topic of the paired phone'] : []),
  ];
  if (!(await confirm('Set up TaskBell?', lines, 'Set Up'))) return;

  report(services, 'TaskBell is set up.', applySetup(machine, runtimeSource(services.context), plan));
  await vscode.commands.executeCommand('setContext', 'taskbell.isSetUp', true);
  if (path) await reportingFailure(services.log, () => addToPath(machine, path));
  void reportingFailure(services.log, () => tryBanner(machine));
  if (phone !== 'none') return showPairing(services);
  services.pairing.dispose();
  await askTestQuestion(services);
}

/** It asks in both directions: files change, and an agent in this editor can run commands too. */
export async function toggleApprovals(services: Services): Promise<void> {
  const { machine, paths } = services.link;
  if (!surveyAgents(machine).some(({ registered }) => registered)) return setUp(services);
  const saved = readSettings(paths.config);
  const approvals = !saved.get('APPROVALS');
  const plan = planSetup(machine, { agents: [], approvals, ntfy: saved.get('NTFY_TOPIC') ?? 'off' });
  const [state, button] = approvals ? ['on', 'Turn On'] : ['off', 'Turn Off'];
  const lines = [approvals ? WITH_APPROVALS : WITHOUT_APPROVALS, '', ...describeChanges(machine, plan.agents)];
  if (!(await confirm(`Turn approvals ${state}?`, lines, button))) return;
  report(services, `Approvals are ${state}.`, applySetup(machine, runtimeSource(services.context), plan));
}

const WITH_APPROVALS = 'Deletes, force pushes, deploys and the like wait for your yes. No answer is a no.';
const WITHOUT_APPROVALS = "Only the agents' own permission systems apply. You still get pings and questions.";

async function askAgents(survey: AgentStatus[]): Promise<string[] | undefined> {
  const isRepeat = survey.some(({ registered }) => registered);
  const items = survey
    .toSorted((a, b) => Number(b.detected || b.registered) - Number(a.detected || a.registered))
    .map(({ id, name, detected, registered }) => ({
      id,
      label: name,
      description: registered ? 'connected' : detected ? 'found on this machine' : 'not found',
      picked: isRepeat ? registered : detected,
    }));
  const picked = await vscode.window.showQuickPick(items, {
    title: step(1),
    placeHolder: 'Which agents should TaskBell connect to?',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  return picked?.map(({ id }) => id);
}

function askApprovals(saved: Settings): Promise<boolean | undefined> {
  const choices = [
    { value: true, label: '$(shield) Ask me first', detail: WITH_APPROVALS },
    { value: false, label: '$(bell) Leave it to the agents', detail: WITHOUT_APPROVALS },
  ];
  const placeHolder = 'Should risky commands wait for your approval?';
  return choose(step(3), placeHolder, saved.get('APPROVALS') === false ? choices.toReversed() : choices);
}

type Extras = Pick<SetupChoices, 'shareDiffs' | 'followUps'> & { path?: PathOffer };

/** Nothing is ticked that the user has not agreed to before, so Enter widens nothing. */
async function askExtras(machine: Machine, saved: Settings, answersOnPhone: boolean): Promise<Extras | undefined> {
  const offer = pathOffer(machine);
  const diffs = { ...CONSENTS.SHARE_DIFFS, picked: saved.get('SHARE_DIFFS') };
  const followUps = { ...CONSENTS.FOLLOW_UPS, picked: saved.get('FOLLOW_UPS') };
  const command = offer && {
    label: 'Put the taskbell command on PATH',
    detail: `Adds ${describeOffer(offer, machine)}.`,
  };
  const items: vscode.QuickPickItem[] = [...(answersOnPhone ? [diffs, followUps] : []), ...(command ? [command] : [])];
  if (items.length === 0) return {};
  const picked = await vscode.window.showQuickPick(items, {
    title: step(4),
    placeHolder: 'Anything else? Tick what you want, or just press Enter.',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  if (!picked) return undefined;
  return {
    ...(answersOnPhone && { shareDiffs: picked.includes(diffs), followUps: picked.includes(followUps) }),
    path: command && picked.includes(command) ? offer : undefined,
  };
}

function report({ link, log }: Services, done: string, { problems, nextSteps }: SetupResult): void {
  link.changed.emit();
  for (const line of [done, ...nextSteps, ...problems]) log.info(line);
  // A message with no button is folded to its first line.
  const offerDoctor = async (message: string, level: 'info' | 'warning'): Promise<void> => {
    if (await say(message, { level, buttons: ['Run Doctor'] }))
      await vscode.commands.executeCommand('taskbell.runDoctor');
  };
  if (problems.length > 0)
    void offerDoctor(['Not every agent was changed.', ...problems, ...nextSteps].join(' '), 'warning');
  else void offerDoctor([done, ...nextSteps].join(' '), 'info');
}
