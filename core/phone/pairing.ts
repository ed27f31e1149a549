import { randomInt } from 'node:crypto';
import { UserError } from '../errors';
import { pageAddress } from '../page/link';
import { randomText } from '../sealing/sealing';
import { KEYS } from '../settings/keys';
import type { SettingChanges } from '../settings/save';
import type { Settings } from '../settings/settings';
import { describeMissingPage, isOnThisMachine, pageUrlOf } from './route';

export interface PairingGuide {
  server: string;
  topic: string;
  /** For the QR: it subscribes the Android app. The app cannot take a server with a sub-path this way. */
  link: string | undefined;
  /** Under ENCRYPT: puts the key in the browser that opens it. The key is after the #, which no server is sent. */
  keyLink: string | undefined;
  /** What to keep private, and why. */
  warning: string;
  steps: { android: string[]; ios: string[] };
}

export const KEY_STEP =
  "Cards are encrypted. Scan this with the phone's camera, and open it in the browser that the phone uses for links.";

/** Letters alone, so that a phone's keyboard stays on one page, and no `l`, which reads as 1 or I. */
const LETTERS = 'abcdefghijkmnopqrstuvwxyz';

/** 28 letters in groups of seven: 130 random bits. */
export function newTopic(): string {
  const group = (): string => Array.from({ length: 7 }, () => LETTERS.charAt(randomInt(LETTERS.length))).join('');
  return Array.from({ length: 4 }, group).join('-');
}

/** Makes the key that ENCRYPT needs. A rotation leaves no old key behind, even one that is not in use. */
export function keyChanges(settings: Settings, rotate: boolean): SettingChanges {
  if (!settings.get('ENCRYPT')) return rotate ? { ENCRYPT_KEY: null } : {};
  if (!pageUrlOf(settings)) throw new UserError(describeMissingPage(settings));
  return rotate || !settings.get('ENCRYPT_KEY') ? { ENCRYPT_KEY: randomText(32) } : {};
}

/** What a person needs in order to subscribe, if a topic is set. It never holds the token. */
export function pairingGuide(settings: Settings): PairingGuide | undefined {
  const topic = settings.get('NTFY_TOPIC');
  if (!topic) return undefined;
  const server = settings.get('NTFY_SERVER');
  const { host, pathname, protocol } = new URL(server);
  const link =
    pathname === '/'
      ? `ntfy://${host}/${topic}?display=TaskBell${protocol === 'http:' ? '&secure=false' : ''}`
      : undefined;
  const isPublic = server === KEYS.NTFY_SERVER.fallback;
  const byHand = `tap + in the app and type the topic${isPublic ? '' : `, with "Use another server" set to ${server}`}`;
  const login = settings.get('NTFY_TOKEN') ? ["If the app asks for a login, give the phone's own user."] : [];
  const address = isOnThisMachine(server)
    ? [`A phone cannot reach ${host}. Set NTFY_SERVER to an address of this machine that it can, and pair again.`]
    : [];
  const android = [
    ...address,
    'Install ntfy from Google Play or F-Droid.',
    link ? `Scan the QR code, or ${byHand}.` : `To subscribe, ${byHand}.`,
    ...login,
    isPublic
      ? "Turn on Instant delivery in the topic's settings, or a dozing phone can be minutes late."
      : 'Instant delivery is always on for your own server. Exempt ntfy from battery optimisation, so that it keeps running.',
  ];
  const ios = [
    ...address,
    'Install ntfy from the App Store, and allow its notifications.',
    `To subscribe, ${byHand}.`,
    ...login,
    ...(isPublic ? [] : ['Your server needs upstream-base-url: "https://ntfy.sh" to wake an iPhone.']),
    'To see the buttons, press and hold a notification, or open it in the app.',
  ];
  const page = settings.get('ENCRYPT') && pageUrlOf(settings);
  const key = settings.get('ENCRYPT_KEY');
  const keyLink = page && key ? pageAddress(page, { kind: 'pair', server, topic, key }) : undefined;
  const warning = `Keep the ${keyLink ? 'key link' : 'topic'} private: whoever knows it can read your cards and answer them.`;
  return { server, topic, link, keyLink, warning, steps: { android, ios } };
}
