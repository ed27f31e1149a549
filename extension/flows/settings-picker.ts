import * as vscode from 'vscode';
import { PLACEHOLDERS } from '../../core/attention/wording';
import type { KeyName } from '../../core/settings/keys';
import { type SettingChanges, saveSettings } from '../../core/settings/save';
import { readSettings, type Settings } from '../../core/settings/settings';
import type { Services } from '../services';
import { askServer, serverChanges } from './pairing';
import { choose } from '../choices';
import { CONSENTS } from './consents';
import { askSetting } from './prompts';

/** `change` gives the keys to save, or nothing if the user left. A `leave` row ends the picker. */
type Row = vscode.QuickPickItem & {
  change?: () => Promise<SettingChanges | undefined>;
  leave?: () => Thenable<void>;
};

const TITLE = 'TaskBell: Settings';

const EVENTS = {
  done: 'An agent finishes',
  error: 'An agent fails',
  waiting: 'An agent waits at a prompt of its own',
  question: 'An agent asks a question',
  approval: 'A command needs approval',
};

/** Settings live in TaskBell's own file, which hooks can read and no workspace can override. */
export async function openSettings({ link: { paths } }: Services): Promise<void> {
  for (let last: string | undefined; ; ) {
    const row = await pickRow(rowsOf(readSettings(paths.config), paths.config), last);
    if (!row?.change) return row?.leave?.();
    const changes = await row.change();
    if (changes) saveSettings(paths.config, changes);
    last = row.label;
  }
}

function rowsOf(settings: Settings, config: string): Row[] {
  const heading = (label: string): Row => ({ label, kind: vscode.QuickPickItemKind.Separator });
  const flag = (name: string, row: Row): Row => ({ ...row, detail: settings.problems([name])[0] ?? row.detail });
  const toggle = (name: KeyName, label: string, detail?: string): Row =>
    flag(name, {
      label,
      detail,
      ...onOrOff(settings.get(name) === true),
      change: async () => ({ [name]: settings.get(name) ? '0' : '1' }),
    });
  const seconds = (name: KeyName, label: string): Row =>
    flag(name, {
      label,
      iconPath: new vscode.ThemeIcon('watch'),
      description: `${settings.get(name)} s`,
      change: () => askText(name, `${label}, in seconds.`, String(settings.get(name))),
    });
  const run = (command: string) => () => vscode.commands.executeCommand<void>(`taskbell.${command}`);
  return [
    heading('Pings'),
    toggle('PINGS', 'Pings'),
    toggle('NOTIFY_WHEN_FOCUSED', 'Ping while I am looking at the agent'),
    toggle('SOUND', 'Banner sound'),
    toggle('AUDIBLE', 'Chime and spoken line'),
    toggle('TERMINAL_PINGS', 'Ping when a long terminal command ends'),
    seconds('TERMINAL_PING_AFTER', 'A terminal command is long after'),
    heading('Events and their wording'),
    ...Object.entries(EVENTS).map(([event, label]) => ({
      label: `${label}…`,
      ...onOrOff(settings.event(event).enabled),
      change: () => changeEvent(settings, event, label),
    })),
    heading('Requests'),
    { label: 'Approve risky commands…', ...onOrOff(settings.get('APPROVALS') === true), leave: run('toggleApprovals') },
    toggle('GATE_ALL', 'Ask about every command'),
    seconds('GATE_TIMEOUT', 'Deny an unanswered command after'),
    seconds('ASK_TIMEOUT', 'A question expires after'),
    heading('Phone'),
    {
      label: 'Pair a phone…',
      iconPath: new vscode.ThemeIcon('device-mobile'),
      description: settings.get('NTFY_TOPIC') ? 'paired' : 'none',
      leave: run('pairPhone'),
    },
    seconds('PHONE_DELAY', 'I count as away after'),
    toggle('SHARE_DIFFS', CONSENTS.SHARE_DIFFS.label, CONSENTS.SHARE_DIFFS.detail),
    toggle('FOLLOW_UPS', CONSENTS.FOLLOW_UPS.label, CONSENTS.FOLLOW_UPS.detail),
    flag('NTFY_SERVER', {
      label: 'ntfy server and token…',
      iconPath: new vscode.ThemeIcon('server'),
      description: settings.get('NTFY_SERVER'),
      change: () => askServer(TITLE, settings).then((own) => own && serverChanges(own)),
    }),
    flag('ANSWER_URL', {
      label: 'Answer page…',
      iconPath: new vscode.ThemeIcon('globe'),
      description: settings.get('ANSWER_URL') ?? 'none',
      change: () =>
        askText('ANSWER_URL', 'The address of your copy of the answer page.', settings.get('ANSWER_URL') ?? ''),
    }),
    toggle('ENCRYPT', 'Encrypt end to end (then pair the phone again)'),
    heading(''),
    { label: 'Open the config file', iconPath: new vscode.ThemeIcon('go-to-file'), leave: () => openConfig(config) },
  ];
}

function onOrOff(isOn: boolean): Pick<Row, 'description' | 'iconPath'> {
  return {
    description: isOn ? 'on' : 'off',
    iconPath: new vscode.ThemeIcon(isOn ? 'pass-filled' : 'circle-large-outline'),
  };
}

async function changeEvent(settings: Settings, event: string, label: string): Promise<SettingChanges | undefined> {
  const { enabled, title, message } = settings.event(event);
  const part = await choose(`${TITLE}: ${label}`, 'What should change?', [
    { value: 'NOTIFY', label: enabled ? 'Turn off' : 'Turn on' },
    { value: 'TITLE', label: 'Reword the title…', description: title },
    { value: 'MESSAGE', label: 'Reword the message…', description: message },
  ]);
  if (!part) return undefined;
  const name = `${part}_${event.toUpperCase()}`;
  if (part === 'NOTIFY') return { [name]: enabled ? '0' : '1' };
  const placeholders = PLACEHOLDERS.map((placeholder) => `{${placeholder}}`).join(' ');
  return askText(name, `It can hold ${placeholders}.`, part === 'TITLE' ? title : message);
}

async function askText(name: string, prompt: string, value: string | undefined): Promise<SettingChanges | undefined> {
  const text = await askSetting(name, {
    title: `${TITLE}: ${name}`,
    prompt: `${prompt} Leave it empty for the default.`,
    value,
  });
  return text === undefined ? undefined : { [name]: text || null };
}

async function openConfig(config: string): Promise<void> {
  // This creates the file, with its permissions, if there is none.
  saveSettings(config, {});
  await vscode.window.showTextDocument(vscode.Uri.file(config));
}

/** Unlike showQuickPick, it can come back to the row that was just changed. */
function pickRow(rows: Row[], last: string | undefined): Promise<Row | undefined> {
  const picker = vscode.window.createQuickPick<Row>();
  picker.title = TITLE;
  picker.placeholder = 'Changes take effect at once, for every agent';
  picker.items = rows;
  if (last) picker.activeItems = rows.filter((row) => row.label === last && row.change);
  picker.show();
  return new Promise<Row | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
}
