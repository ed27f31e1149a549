import { answerUrl } from '../../package.json';

/** One key of the config file. */
export interface Key<T> {
  fallback: T;
  /** Completes "KEY must be …". */
  expected: string;
  /** The value, or undefined if the text is not one. */
  read(text: string): T | undefined;
}

const SWITCH_WORDS = new Map([
  ...['1', 'true', 'on', 'yes'].map((word): [string, boolean] => [word, true]),
  ...['0', 'false', 'off', 'no'].map((word): [string, boolean] => [word, false]),
]);

export function switchKey<T>(fallback: T): Key<boolean | T> {
  return {
    fallback,
    expected: '1 or 0 (or true/false, on/off, yes/no)',
    read: (text) => SWITCH_WORDS.get(text.toLowerCase()),
  };
}

function seconds(fallback: number, least: number, most: number): Key<number> {
  return {
    fallback,
    expected: `a whole number of seconds from ${least} to ${most}`,
    read: (text) => (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined),
  };
}

function optional<T>(expected: string, read: (text: string) => T | undefined): Key<T | null> {
  return { fallback: null, expected, read: (text) => (text.toLowerCase() === 'off' ? null : read(text)) };
}

function webAddress(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/** A login in the address would be copied into every button. */
function publicAddress(text: string): URL | undefined {
  const url = webAddress(text);
  return url && !url.username && !url.password && !url.search && !url.hash ? url : undefined;
}

export const PHONE_KINDS = ['android', 'ios'] as const;
export type PhoneOs = (typeof PHONE_KINDS)[number];

const WEEK = 7 * 24 * 3600;

/** Every fixed key. `null` stands for unset. */
export const KEYS = {
  // ntfy allows 64 characters, and the side topics add two.
  NTFY_TOPIC: optional('1 to 62 letters, digits, - or _', (text) => /^[\w-]{1,62}$/.exec(text)?.[0]),
  NTFY_SERVER: {
    fallback: 'https://ntfy.sh',
    expected: 'an address such as https://ntfy.example.com, with no login in it',
    read: (text: string) => publicAddress(text)?.href.replace(/\/+$/, ''),
  },
  NTFY_TOKEN: optional('an ntfy access token, such as tk_…', (text) => /^[!-~]+$/.exec(text)?.[0]),
  PHONE_OS: optional('android or ios', (text) => PHONE_KINDS.find((os) => os === text.toLowerCase())),
  PHONE_DELAY: seconds(60, 0, 24 * 3600),
  NOTIFY_WHEN_FOCUSED: switchKey(false),
  GHOSTTY_TABS: switchKey(false),
  APPROVALS: switchKey(null),
  GATE_ALL: switchKey(false),
  GATE_TIMEOUT: seconds(600, 1, 3540),
  ASK_TIMEOUT: seconds(3600, 1, WEEK),
  SHARE_DIFFS: switchKey(false),
  FOLLOW_UPS: switchKey(false),
  ANSWER_URL: {
    ...optional('off, or the address of your copy of the answer page', (text) => publicAddress(text)?.href),
    // A publisher who hosts the page names it in package.json.
    fallback: publicAddress(answerUrl)?.href ?? null,
  },
  ENCRYPT: switchKey(false),
  ENCRYPT_KEY: optional('the key that "taskbell pair" made', (text) => /^[\w-]{43}$/.exec(text)?.[0]),
  PINGS: switchKey(true),
  SOUND: switchKey(false),
  AUDIBLE: switchKey(false),
  BELL: switchKey(null),
  TERMINAL_PINGS: switchKey(false),
  TERMINAL_PING_AFTER: seconds(60, 1, 24 * 3600),
  HTTPS_PROXY: optional(
    'a proxy address such as http://proxy.example.com:3128',
    (text) => webAddress(text.includes('://') ? text : `http://${text}`)?.href,
  ),
  NO_PROXY: optional('a list of hosts', (text) => text),
  NODE_EXTRA_CA_CERTS: optional('the path of a PEM file', (text) => text),
} satisfies Record<string, Key<unknown>>;

export type KeyName = keyof typeof KEYS;
export type ValueOf<Name extends KeyName> = Exclude<ReturnType<(typeof KEYS)[Name]['read']>, undefined>;

export function isKeyName(name: string): name is KeyName {
  return Object.hasOwn(KEYS, name);
}

/** NOTIFY_<EVENT>, TITLE_<EVENT> and MESSAGE_<EVENT>. NOTIFY_SOCKET is systemd's. */
export function isEventKey(name: string): boolean {
  return /^(NOTIFY|TITLE|MESSAGE)_\w+$/.test(name) && !isKeyName(name) && name !== 'NOTIFY_SOCKET';
}

/** While one of these is invalid, the gate denies risky commands. */
export const GATE_KEYS: readonly KeyName[] = ['APPROVALS', 'GATE_ALL', 'GATE_TIMEOUT'];

/** While one of these is invalid nothing is pushed, since a default could send text to the wrong place or in clear. */
export const PHONE_KEYS: readonly KeyName[] = ['NTFY_TOPIC', 'NTFY_SERVER', 'NTFY_TOKEN', 'ENCRYPT', 'HTTPS_PROXY'];
