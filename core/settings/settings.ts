import { parse } from 'dotenv';
import { messageOf, UserError } from '../errors';
import { readIfPresent } from '../private-files';
import type { Overrides } from '../requests/origin';
import { isEventKey, isKeyName, type Key, type KeyName, KEYS, switchKey, type ValueOf } from './keys';
import { misreadKeys } from './misread';

export interface EventSettings {
  enabled: boolean;
  title?: string;
  message?: string;
}

const TYPED_KEYS: { [Name in KeyName]: Key<ValueOf<Name>> } = KEYS;
const EVENT_SWITCH = switchKey(true);

/** The config file at one moment, under one caller's overrides. An invalid value reads as the default. */
export class Settings {
  private readonly saved: Record<string, string>;
  /** These keys count as invalid. Each has the number of the line that failed to set it. */
  private readonly misread: Map<string, number>;

  /** `unreadable` says why the file's text could not be had; every key then counts as invalid. */
  constructor(
    private readonly file: string,
    text: string,
    private readonly overrides: Overrides = {},
    private readonly unreadable?: string,
  ) {
    this.saved = Object.fromEntries(Object.entries(parse(text)).map(([name, value]) => [name.toUpperCase(), value]));
    this.misread = misreadKeys(text, this.saved);
    for (const name of this.misread.keys()) this.saved[name] = '';
  }

  get<Name extends KeyName>(name: Name): ValueOf<Name> {
    return this.valueOf(name, TYPED_KEYS[name]);
  }

  /** The switch and wording for `done`, `approval`, `ci-failed` and so on. */
  event(event: string): EventSettings {
    const suffix = event.toUpperCase().replace(/\W/g, '_');
    return {
      enabled: this.valueOf(`NOTIFY_${suffix}`, EVENT_SWITCH),
      title: this.textOf(`TITLE_${suffix}`),
      message: this.textOf(`MESSAGE_${suffix}`),
    };
  }

  sourceOf(name: string): 'environment' | 'config' | 'default' {
    if (this.overrides[name]) return 'environment';
    return this.misread.has(name) || this.savedText(name)?.trim() ? 'config' : 'default';
  }

  /** One line, with the cause and the cure, for each invalid key among `names` (by default, all that are set). */
  problems(names: readonly string[] = Object.keys({ ...this.saved, ...this.overrides })): string[] {
    if (this.unreadable) return [this.unreadable];
    return names.flatMap((name) => {
      const line = this.overrides[name] ? undefined : this.misread.get(name);
      if (line) {
        return [
          `Line ${line} of ${this.file} does not set ${name}. Write ${name}="value" on a line of its own, or start it with #.`,
        ];
      }
      const key = keyNamed(name);
      const text = this.textOf(name);
      if (!key || text === undefined || key.read(text) !== undefined) return [];
      // The value is not repeated: it may be a secret, and these lines reach logs and models.
      const place = this.sourceOf(name) === 'environment' ? 'the environment' : this.file;
      return [`${name} in ${place} must be ${key.expected}.`];
    });
  }

  /** For commands that a person runs. */
  requireValid(): this {
    const [problem] = this.problems();
    if (problem) throw new UserError(problem);
    return this;
  }

  /** Keys in the file that TaskBell does not know, which are likely typing mistakes. */
  unknownKeys(): string[] {
    return Object.keys(this.saved).filter((name) => !isKeyName(name) && !isEventKey(name));
  }

  private valueOf<T>(name: string, key: Key<T>): T {
    const text = this.textOf(name);
    const value = text === undefined ? undefined : key.read(text);
    return value === undefined ? key.fallback : value;
  }

  private textOf(name: string): string | undefined {
    return (this.overrides[name] || this.savedText(name))?.trim() || undefined;
  }

  private savedText(name: string): string | undefined {
    return name === 'NTFY_TOKEN' && this.get('NTFY_SERVER') !== this.savedServer() ? undefined : this.saved[name];
  }

  /** The saved token goes only to this server. */
  private savedServer(): string | undefined {
    if (this.misread.has('NTFY_SERVER')) return undefined;
    const text = this.saved.NTFY_SERVER?.trim();
    return text ? KEYS.NTFY_SERVER.read(text) : KEYS.NTFY_SERVER.fallback;
  }
}

/** The key that checks values of this name. Wording keys take any text and have none. */
export function keyNamed(name: string): Key<unknown> | undefined {
  if (isKeyName(name)) return KEYS[name];
  return isEventKey(name) && name.startsWith('NOTIFY_') ? EVENT_SWITCH : undefined;
}

export function readSettings(file: string, overrides: Overrides = {}): Settings {
  try {
    const text = readIfPresent(file) ?? '';
    return text.includes('\0')
      ? new Settings(file, '', overrides, `${file} is not UTF-8 text. Save it again as UTF-8.`)
      : new Settings(file, text, overrides);
  } catch (error) {
    return new Settings(
      file,
      '',
      overrides,
      `${file} cannot be read (${messageOf(error)}). Make it a file that you can read.`,
    );
  }
}
