import * as vscode from 'vscode';
import { UserError } from '../../core/errors';
import { networkChanges, proxyHostIn } from '../../core/install/network';
import { isFirstRun } from '../../core/install/setup-settings';
import { checkServer } from '../../core/phone/check-server';
import { keyChanges, newTopic, pairingGuide } from '../../core/phone/pairing';
import { KEYS, type PhoneOs } from '../../core/settings/keys';
import { type SettingChanges, saveSettings } from '../../core/settings/save';
import { readSettings, type Settings } from '../../core/settings/settings';
import type { Services } from '../services';
import { say } from '../toasts';
import { pairingPage } from './pairing-page';
import { type Choice, choose } from '../choices';
import { editorProxy } from './editor-proxy';
import { askSetting, confirm } from './prompts';

interface OwnServer {
  server: string;
  /** Empty for none. */
  token: string;
}

interface PhoneChoice {
  phone: PhoneOs | 'none';
  own?: OwnServer;
}

export async function pairPhone(services: Services): Promise<void> {
  const { config } = services.link.paths;
  const settings = readSettings(config);
  const choice = await askPhone('TaskBell: Pair Phone', settings, []);
  if (!choice) return;
  const topic = settings.get('NTFY_TOPIC') ?? newTopic();
  const network = networkChanges(services.link.machine, settings, editorProxy());
  saveSettings(config, {
    ...keyChanges(settings, false),
    ...network,
    NTFY_TOPIC: topic,
    PHONE_OS: choice.phone,
    ...(choice.own && serverChanges(choice.own)),
  });
  const proxy = proxyHostIn(network);
  if (proxy) void say(`The proxy ${proxy} is now in TaskBell's config, with its login if it has one.`);
  await showPairing(services);
}

export async function rotateTopic(services: Services): Promise<void> {
  const { config } = services.link.paths;
  if (readSettings(config).sourceOf('NTFY_TOPIC') === 'default') return pairPhone(services);
  const warning =
    'The old topic will answer nothing more. Your phone gets no pushes until it subscribes to the new one.';
  if (!(await confirm('Replace your ntfy topic?', [warning], 'Rotate Topic'))) return;
  saveSettings(config, { ...keyChanges(readSettings(config), true), NTFY_TOPIC: newTopic() });
  await showPairing(services);
}

export async function copyTopic({ link }: Services): Promise<void> {
  const topic = readSettings(link.paths.config).get('NTFY_TOPIC');
  if (!topic) throw new UserError('No phone is paired. Run "TaskBell: Pair Phone".');
  await vscode.env.clipboard.writeText(topic);
  void say('The topic is on the clipboard.');
}

export async function showPairing({ link, pairing }: Services): Promise<void> {
  const settings = readSettings(link.paths.config);
  const guide = pairingGuide(settings);
  if (!guide) return;
  pairing.show(pairingPage(guide, settings.get('PHONE_OS') ?? 'android'));
  await vscode.commands.executeCommand('setContext', 'taskbell.isPairing', true);
  const { state, detail } = await checkServer(settings);
  if (state === 'failed' || state === 'low') void say(detail, { level: 'warning' });
}

/** What was chosen before comes first, so that Enter keeps it. */
export async function askPhone(
  title: string,
  settings: Settings,
  more: Choice<'none'>[],
): Promise<PhoneChoice | undefined> {
  const isPaired = (value: string): boolean =>
    settings.get('NTFY_TOPIC') !== null && value === settings.get('PHONE_OS');
  const phones: Choice<PhoneOs>[] = [
    { value: 'android', label: '$(device-mobile) Android', detail: 'Pairs by QR code. Buttons and typed replies.' },
    { value: 'ios', label: '$(device-mobile) iPhone', detail: 'Pairs by typing the topic. Buttons.' },
  ];
  phones.sort((a, b) => Number(isPaired(b.value)) - Number(isPaired(a.value)));
  const isDeskOnly = !isFirstRun(settings) && settings.get('NTFY_TOPIC') === null;
  for (let own: OwnServer | undefined; ; ) {
    const server = own?.server ?? settings.get('NTFY_SERVER');
    const phone = await choose<PhoneChoice['phone'] | 'server'>(title, 'Which phone should TaskBell reach?', [
      ...(isDeskOnly ? [...more, ...phones] : [...phones, ...more]),
      { value: 'server', label: '$(server) Use another ntfy server…', description: `now ${server}` },
    ]);
    if (phone !== 'server') return phone && { phone, own };
    own = (await askServer(title, settings)) ?? own;
  }
}

/** Both are asked together, since a token goes only to the server that it was saved with. */
export async function askServer(title: string, settings: Settings): Promise<OwnServer | undefined> {
  const prompt = 'The address of the ntfy server. Leave it empty for the public one.';
  const text = await askSetting('NTFY_SERVER', { title, prompt, value: settings.get('NTFY_SERVER') });
  if (text === undefined) return undefined;
  const server = KEYS.NTFY_SERVER.read(text) ?? KEYS.NTFY_SERVER.fallback;
  const token = await askSetting('NTFY_TOKEN', {
    title,
    prompt: `The access token for ${server}. Leave it empty if there is none.`,
    password: true,
    value: server === settings.get('NTFY_SERVER') ? (settings.get('NTFY_TOKEN') ?? '') : '',
  });
  return token === undefined ? undefined : { server, token };
}

export function serverChanges({ server, token }: OwnServer): SettingChanges {
  return { NTFY_SERVER: server, NTFY_TOKEN: token || null };
}
