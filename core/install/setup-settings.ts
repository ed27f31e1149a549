import { UserError } from '../errors';
import type { Machine } from '../machine';
import { newTopic } from '../phone/pairing';
import { isKeyName, KEYS, type KeyName } from '../settings/keys';
import type { SettingChanges } from '../settings/save';
import type { Settings } from '../settings/settings';
import { type EditorProxy, networkChanges } from './network';

/** What is left out stays as it is. */
export interface SettingChoices {
  /** `auto` keeps the topic or draws one, `off` removes it, and anything else is the topic. A first run is `auto`. */
  ntfy?: string;
  server?: string;
  token?: string;
  phone?: string;
  /** Off on a first run. */
  approvals?: boolean;
  shareDiffs?: boolean;
  followUps?: boolean;
  ghosttyTabs?: boolean;
  editorProxy?: EditorProxy;
}

/** The keys whose saved value differs from the choices. */
export function settingChanges(machine: Machine, saved: Settings, choices: SettingChoices): SettingChanges {
  const server = choices.server === undefined ? undefined : checked('NTFY_SERVER', '--server', choices.server);
  const isNewServer = server !== undefined && server !== saved.get('NTFY_SERVER');
  const wanted: Partial<Record<KeyName, string | boolean | null>> = {
    NTFY_TOPIC: topicOf(saved, choices.ntfy),
    NTFY_SERVER: server,
    // A token goes only to the server that it was saved with.
    NTFY_TOKEN: choices.token ?? (isNewServer ? null : undefined),
    PHONE_OS: choices.phone === undefined ? undefined : checked('PHONE_OS', '--phone', choices.phone),
    APPROVALS: choices.approvals ?? (isFirstRun(saved) ? false : undefined),
    SHARE_DIFFS: choices.shareDiffs,
    FOLLOW_UPS: choices.followUps,
    GHOSTTY_TABS: choices.ghosttyTabs,
    ...networkChanges(machine, saved, choices.editorProxy),
  };
  const changes: SettingChanges = {};
  for (const [name, value] of Object.entries(wanted)) {
    if (value === undefined || !isKeyName(name)) continue;
    const isSame = value === saved.get(name) && saved.problems([name]).length === 0;
    if (!isSame) changes[name] = typeof value === 'boolean' ? String(Number(value)) : value;
  }
  return changes;
}

export function isFirstRun(saved: Settings): boolean {
  return saved.sourceOf('APPROVALS') === 'default';
}

function topicOf(saved: Settings, ntfy: string | undefined): string | null | undefined {
  const choice = ntfy ?? (isFirstRun(saved) && saved.sourceOf('NTFY_TOPIC') === 'default' ? 'auto' : undefined);
  if (choice?.toLowerCase() === 'auto') return saved.get('NTFY_TOPIC') ?? newTopic();
  return choice === undefined ? undefined : checked('NTFY_TOPIC', '--ntfy', choice);
}

function checked(name: 'NTFY_TOPIC' | 'NTFY_SERVER' | 'PHONE_OS', flag: string, text: string): string | null {
  const value = KEYS[name].read(text);
  if (value === undefined) throw new UserError(`${flag} must be ${KEYS[name].expected}.`);
  return value;
}
