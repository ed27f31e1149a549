import { createHash } from 'node:crypto';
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
}

export type Routing = { state: 'ready'; route: Route } | { state: 'off' | 'failed'; detail: string };

/** The user's topic takes cards, `taps` takes what buttons post, and `side` is read in a browser. */
export type Channel = 'main' | 'taps' | 'side';

export function routingOf(settings: Settings): Routing {
  const [problem] = settings.problems(PHONE_KEYS);
  if (problem) return { state: 'failed', detail: problem };
  const topic = settings.get('NTFY_TOPIC');
  if (!topic) return { state: 'off', detail: 'No phone is paired. Run "taskbell pair".' };
  if (settings.get('ENCRYPT')) {
    return {
      state: 'failed',
      detail: 'This version cannot encrypt, so it sends nothing. Set ENCRYPT=0 to push in clear.',
    };
  }
  return { state: 'ready', route: { ...accessOf(settings), topic, os: settings.get('PHONE_OS') } };
}

export function topicOf({ topic }: Pick<Route, 'topic'>, channel: Channel): string {
  return topic + { main: '', taps: '-r', side: '-d' }[channel];
}

/** As one subscription names them. */
export function allTopics(route: Pick<Route, 'topic'>): string {
  return [topicOf(route, 'main'), topicOf(route, 'taps'), topicOf(route, 'side')].join(',');
}

/** Names a server and topic in saved state, without giving the topic away. */
export function addressOf({ server, topic }: Route): string {
  return digestOf(`${server}/${topic}`);
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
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
