// The questions of an interactive set-up.
import { spawnSync } from 'node:child_process';
import {
  type CANCEL_SYMBOL,
  cancel,
  confirm,
  intro,
  isCancel,
  log,
  multiselect,
  outro,
  password,
  select,
} from '@clack/prompts';
import { checkBanners, showTrialBanner } from '../core/desktop/check';
import { surveyAgents } from '../core/install/agents';
import { describeOffer, type PathOffer } from '../core/install/path-command';
import { findOnPath } from '../core/install/probe';
import type { SetupChoices } from '../core/install/setup';
import { isFirstRun } from '../core/install/setup-settings';
import type { Machine } from '../core/machine';
import { pathsOf } from '../core/paths';
import { KEYS } from '../core/settings/keys';
import { readSettings, type Settings } from '../core/settings/settings';
import { confirmByTap, PHONE_CHOICES, showPairing } from './pairing-step';

/** Asks for what the flags left open. The saved settings are the defaults. */
export async function askChoices(machine: Machine, given: SetupChoices): Promise<SetupChoices> {
  intro('TaskBell set-up');
  const saved = readSettings(pathsOf(machine).config);
  const choices = {
    ...given,
    agents: given.agents ?? (await askAgents(machine)),
    ...(await askAboutPhone(saved, given)),
  };
  if (given.server && choices.ntfy !== 'off') choices.token = await askToken(given.server);
  if (machine.platform === 'darwin' && machine.env.TERM_PROGRAM === 'ghostty') {
    choices.ghosttyTabs = await agree(
      "Skip the banner while you are in the agent's Ghostty tab? macOS asks once to allow this.",
      saved.get('GHOSTTY_TABS'),
    );
  }
  choices.approvals ??= await agree(
    'Ask you before an agent runs a risky command, such as rm -rf or a force push?',
    saved.get('APPROVALS') ?? true,
  );
  if (!choices.approvals || choices.ntfy === 'off') return choices;
  choices.shareDiffs = await agree(
    'Send edits and plans to the phone, to approve them there? The ntfy server can read them.',
    saved.get('SHARE_DIFFS'),
  );
  choices.followUps = await agree(
    'Take new instructions from the phone? Anyone who has the topic could then instruct an agent.',
    saved.get('FOLLOW_UPS'),
  );
  return choices;
}

export async function confirmPlan(lines: string[]): Promise<void> {
  log.message(lines.join('\n'));
  if (!(await agree('Make these changes? Each file is backed up first.', true))) stop();
}

/** Set-up has been applied by now, so cancelling only skips this. */
export async function offerPath(offer: PathOffer, machine: Machine): Promise<boolean> {
  return (
    (await confirm({ message: `Put taskbell on your PATH? This adds ${describeOffer(offer, machine)}.` })) === true
  );
}

/** Banners and pushes can both fail without a word, so a person has to see one of each. */
export async function tryOut(machine: Machine, isNewPairing: boolean): Promise<void> {
  await tryBanner(machine);
  const settings = readSettings(pathsOf(machine).config);
  const pairs = isNewPairing && settings.get('NTFY_TOPIC');
  outro(pairs ? 'Last, your phone.' : 'Done.');
  if (!pairs) return;
  showPairing(settings);
  await confirmByTap();
}

async function tryBanner(machine: Machine): Promise<void> {
  const check = checkBanners(machine);
  if (check.state === 'missing') return log.warn(`No desktop banners: ${check.detail}. ${check.cure}`);
  if (check.state === 'limited' && !(await offerNotifier(machine, check.install))) log.info(check.cure);
  const trial = await showTrialBanner(machine);
  if (trial?.delivery.result === 'failed') log.warn(`The test banner failed: ${trial.delivery.detail}`);
  else if (trial && (await confirm({ message: 'Did a TaskBell banner just appear?' })) === false)
    log.warn(trial.ifUnseen);
}

/** Says whether it is installed now. */
async function offerNotifier(machine: Machine, install = ''): Promise<boolean> {
  const [name = '', ...args] = install.split(' ');
  const program = findOnPath(machine, name);
  const message = `Run "${install}", for banners that can be clicked and withdrawn?`;
  return (
    program !== undefined &&
    (await confirm({ message })) === true &&
    spawnSync(program, args, { stdio: 'inherit' }).status === 0
  );
}

async function askToken(server: string): Promise<string | undefined> {
  const validate = (text = ''): string | undefined =>
    !text || KEYS.NTFY_TOKEN.read(text.trim()) ? undefined : `Enter ${KEYS.NTFY_TOKEN.expected}.`;
  const token = answered(await password({ message: `Access token for ${server} (Enter to skip)`, validate }));
  return token?.trim() || undefined;
}

async function askAgents(machine: Machine): Promise<string[]> {
  const survey = surveyAgents(machine);
  const registered = survey.filter((agent) => agent.registered);
  const others = survey.filter((agent) => !agent.registered);
  if (registered.length > 0) log.info(`Registered already: ${registered.map(({ name }) => name).join(', ')}`);
  if (others.length === 0) return [];
  const found = others.filter((agent) => agent.detected);
  return answered(
    await multiselect({
      message: registered.length > 0 ? 'Add more agents?' : 'Which agents should TaskBell work with?',
      options: [...found, ...others.filter((agent) => !agent.detected)].map(({ id, name, detected }) => ({
        value: id,
        label: detected ? name : `${name} (not found)`,
      })),
      initialValues: registered.length > 0 ? [] : found.map(({ id }) => id),
      required: false,
    }),
  );
}

async function askAboutPhone(saved: Settings, given: SetupChoices): Promise<Pick<SetupChoices, 'ntfy' | 'phone'>> {
  if (given.ntfy?.toLowerCase() === 'off') return { ntfy: 'off' };
  const isDeskOnly = !given.ntfy && !saved.get('NTFY_TOPIC') && !isFirstRun(saved);
  const phone =
    given.phone ??
    answered(
      await select({
        message: 'Which phone should get your pings? It needs the free ntfy app.',
        options: [...PHONE_CHOICES, { value: 'none', label: 'None: this computer only' }],
        initialValue: isDeskOnly ? 'none' : (saved.get('PHONE_OS') ?? 'android'),
      }),
    );
  return phone === 'none' ? { ntfy: 'off' } : { ntfy: given.ntfy ?? 'auto', phone };
}

export async function agree(message: string, initialValue: boolean): Promise<boolean> {
  return answered(await confirm({ message, initialValue }));
}

function answered<T>(answer: T | typeof CANCEL_SYMBOL): T {
  return isCancel(answer) ? stop() : answer;
}

export function stop(): never {
  cancel('Nothing has changed.');
  process.exit(1);
}
