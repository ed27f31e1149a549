import { hexDigest } from '../digest';
import { PHONE_KEYS } from '../settings/keys';
import type { Settings } from '../settings/settings';

/** How to reach one ntfy server. */
export interface Access {
  server: string;
  token: string | null;
  proxy: string | null;
  caFile: string | null;
}

/** Where cards go, and what kind of phone reads them. `os` is null when it could be either. */
export interface Route extends Access {
  topic: string;
  os: 'android' | 'ios' | null;
  page?: Page;
  /** Edits and plans may go in clear. */
  shareDiffs?: boolean;
}

/** The hosted answer page. With a `key`, ENCRYPT is on: ntfy sees no text, and only sealed replies count. */
export interface Page {
  url: string;
  key?: string;
}

export type Routing = { state: 'ready'; route: Route } | { state: 'off' | 'failed'; detail: string };

/** The user's topic takes cards, `taps` takes what buttons post, and `side` is read in a browser. */
export type Channel = 'main' | 'taps' | 'side';

const NEEDS_HTTPS = 'A browser does not let the answer page call an http server. Give NTFY_SERVER https.';
const NEEDS_KEY =
  'ENCRYPT is on, so nothing is sent without a valid ENCRYPT_KEY. Pair the phone again ("taskbell pair") to make one.';

export function routingOf(settings: Settings): Routing {
  const [problem] = settings.problems(PHONE_KEYS);
  if (problem) return { state: 'failed', detail: problem };
  const topic = settings.get('NTFY_TOPIC');
  if (!topic) return { state: 'off', detail: 'No phone is paired. Run "taskbell pair".' };
  const route = {
    ...accessOf(settings),
    topic,
    os: settings.get('PHONE_OS'),
    ...(settings.get('SHARE_DIFFS') && { shareDiffs: true }),
  };
  const url = pageUrlOf(settings);
  if (!settings.get('ENCRYPT')) return { state: 'ready', route: url ? { ...route, page: { url } } : route };
  const key = settings.get('ENCRYPT_KEY');
  if (url && key) return { state: 'ready', route: { ...route, page: { url, key } } };
  return { state: 'failed', detail: url ? NEEDS_KEY : describeMissingPage(settings) };
}

/** A mistyped address does not fall back on the publisher's page, which the user chose not to trust. */
export function pageUrlOf(settings: Settings): string | null {
  return settings.problems(['ANSWER_URL']).length > 0 || pageMismatch(settings) ? null : settings.get('ANSWER_URL');
}

/** Why the page could not reach the server, so that cards go without it. */
export function pageMismatch(settings: Settings): string | undefined {
  const server = settings.get('NTFY_SERVER');
  const isBlocked = server.startsWith('http:') && !isOnThisMachine(server);
  return isBlocked && settings.get('ANSWER_URL')?.startsWith('https:') ? NEEDS_HTTPS : undefined;
}

export function isOnThisMachine(server: string): boolean {
  return ['localhost', '127.0.0.1', '[::1]'].includes(new URL(server).hostname);
}

export function describeMissingPage(settings: Settings): string {
  const cure = pageMismatch(settings) ?? 'Host it ("taskbell answer-page") and set ANSWER_URL, or set ENCRYPT=0.';
  return `ENCRYPT is on, so nothing is sent without the answer page. ${cure}`;
}

export function topicOf({ topic }: Pick<Route, 'topic'>, channel: Channel): string {
  return topic + { main: '', taps: '-r', side: '-d' }[channel];
}

/** As one subscription names them. */
export function allTopics(route: Pick<Route, 'topic'>): string {
  return [topicOf(route, 'main'), topicOf(route, 'taps'), topicOf(route, 'side')].join(',');
}

/** Names a server and topic in saved state, without giving the topic away. A card is of no use under another page or key. */
export function addressOf({ server, topic, page }: Route): string {
  return hexDigest(`${server}/${topic}${page ? JSON.stringify(page) : ''}`, 16);
}

export function hostOf({ server }: Pick<Access, 'server'>): string {
  return new URL(server).host;
}

function accessOf(settings: Settings): Access {
  const server = settings.get('NTFY_SERVER');
  const url = new URL(server);
  const secure = url.protocol === 'https:';
  return {
    server,
    token: settings.get('NTFY_TOKEN'),
    proxy: secure && !isExempt(url, settings.get('NO_PROXY') ?? '') ? settings.get('HTTPS_PROXY') : null,
    caFile: secure ? settings.get('NODE_EXTRA_CA_CERTS') : null,
  };
}

/** An entry of NO_PROXY is `*`, or a host that also stands for its subdomains, with or without a port. */
function isExempt({ hostname, port }: URL, noProxy: string): boolean {
  const names = [hostname.replace(/^\[|\]$/g, ''), hostname, `${hostname}:${port || 443}`];
  return noProxy
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => entry === '*' || names.some((name) => `.${name}`.endsWith(entry.replace(/^\*?\.?/, '.'))));
}
