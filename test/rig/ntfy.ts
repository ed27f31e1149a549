import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Child } from './child';
import { onCleanup, onExit } from './cleanup';
import { freePort } from './loopback';
import { programPath } from './programs';
import { until } from './until';

export interface NtfyAction {
  id: string;
  action: string;
  label: string;
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  clear?: boolean;
}

export interface NtfyEvent {
  id: string;
  time: number;
  event: string;
  topic: string;
  sequence_id?: string;
  title?: string;
  message?: string;
  priority?: number;
  tags?: string[];
  click?: string;
  actions?: NtfyAction[];
  attachment?: { name: string; url: string };
}

export interface NtfyOptions {
  /** Denies all but the least that the desk, the phone and its buttons need on `topic`. */
  protected?: boolean;
  /** Keys of ntfy's server.yml, such as `visitor-message-daily-limit`, or the presets below. */
  config?: Record<string, string | number | boolean>;
}

/** The public server writes its cache late, so a replay can miss the newest messages. */
export const CACHE_BATCHING = { 'cache-batch-size': 100, 'cache-batch-timeout': '1500ms' };

/** The public server's limits. The rig's own requests count too, as they come from the same address. */
export const STOCK_LIMITS = {
  'visitor-message-daily-limit': 250,
  'visitor-request-limit-burst': 60,
  'visitor-request-limit-replenish': '5s',
  'visitor-subscription-limit': 30,
};

const PASSWORD = 'test-password';

/** The real ntfy server on a free loopback port. */
export async function startNtfy(options: NtfyOptions = {}): Promise<Ntfy> {
  const ntfy = new Ntfy(await freePort(), options);
  await ntfy.start();
  if (options.protected) ntfy.addUsers();
  return ntfy;
}

export class Ntfy {
  readonly url: string;
  topic = randomTopic();
  /** The desk's token, on a protected server. */
  token: string | undefined;
  /** What a person types into the app, on a protected server. */
  phoneLogin: { user: string; password: string } | undefined;
  readonly phones: { events: NtfyEvent[] }[] = [];
  private readonly folder = mkdtempSync(join(tmpdir(), 'tb-ntfy-'));
  private readonly configFile = join(this.folder, 'server.yml');
  private server: Child | undefined;

  constructor(port: number, options: NtfyOptions) {
    this.url = `http://127.0.0.1:${port}`;
    const config = {
      'base-url': this.url,
      'listen-http': `127.0.0.1:${port}`,
      'cache-file': join(this.folder, 'cache.db'),
      'cache-startup-queries': 'pragma synchronous = off;',
      'attachment-cache-dir': join(this.folder, 'attachments'),
      'visitor-request-limit-burst': 1_000_000,
      'visitor-subscription-limit': 1000,
      ...(options.protected && { 'auth-file': join(this.folder, 'auth.db'), 'auth-default-access': 'deny-all' }),
      ...options.config,
    };
    // JSON is YAML.
    writeFileSync(this.configFile, JSON.stringify(config));
    const removeFolder = () => rmSync(this.folder, { recursive: true, force: true });
    onExit(removeFolder);
    onCleanup(removeFolder);
    onCleanup(() => this.stop());
  }

  /** The settings that point TaskBell at this server and topic, with no delay before a push. */
  get config(): Record<string, string> {
    const token: Record<string, string> = this.token ? { NTFY_TOKEN: this.token } : {};
    return { NTFY_SERVER: this.url, NTFY_TOPIC: this.topic, PHONE_DELAY: '0', ...token };
  }

  /** Moves `topic` to an unused one, so that the tests of a suite can share a server. */
  newTopic(): string {
    this.topic = randomTopic();
    if (this.token) this.grantTopic();
    return this.topic;
  }

  /** Starts the server again after `stop`, on the same port and cache. */
  async start(): Promise<void> {
    const server = new Child(programPath('ntfy'), ['serve', '-c', this.configFile], { env: { HOME: this.folder } });
    this.server = server;
    await until('ntfy to start', async () => (await fetch(`${this.url}/v1/health`)).ok, { seen: () => server.output });
  }

  async stop(): Promise<void> {
    await this.server?.stop();
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /**
   * Every event of these topics, updates and deletes included. By default: the topic and its two companions.
   * ntfy delivers a message before it caches it, so the cache alone may lack one that a phone has already.
   */
  async events(topics = `${this.topic},${this.topic}-r,${this.topic}-d`): Promise<NtfyEvent[]> {
    const response = await fetch(`${this.url}/${topics}/json?poll=1&since=all`, { headers: this.deskLogin() });
    const lines = (await (await accepted(response)).text()).split('\n').filter(Boolean);
    const cached = lines.map((line): NtfyEvent => JSON.parse(line));
    const delivered = this.phones
      .flatMap(({ events }) => events)
      .filter(({ topic }) => topics.split(',').includes(topic));
    return [...new Map([...cached, ...delivered].map((event) => [event.id, event])).values()];
  }

  /** Publishes with the desk's rights, to `topic` unless the fields name another. */
  async publish(fields: Record<string, unknown>): Promise<NtfyEvent> {
    const body = JSON.stringify({ topic: this.topic, ...fields });
    return (await accepted(await fetch(this.url, { method: 'POST', headers: this.deskLogin(), body }))).json();
  }

  addUsers(): void {
    this.admin('user', 'add', 'desk');
    this.admin('user', 'add', 'phone');
    this.token = /tk_\w+/.exec(this.admin('token', 'add', 'desk'))![0];
    this.phoneLogin = { user: 'phone', password: PASSWORD };
    this.grantTopic();
  }

  private grantTopic(): void {
    this.admin('access', 'desk', `${this.topic}*`, 'rw');
    this.admin('access', 'phone', this.topic, 'rw');
    this.admin('access', 'phone', `${this.topic}-d`, 'rw');
    this.admin('access', 'everyone', `${this.topic}-r*`, 'write-only');
  }

  private admin(...args: string[]): string {
    const env = { HOME: this.folder, NTFY_CONFIG_FILE: this.configFile, NTFY_PASSWORD: PASSWORD };
    return execFileSync(programPath('ntfy'), args, { env, encoding: 'utf8', stdio: 'pipe' });
  }

  private deskLogin(): Record<string, string> {
    return this.token ? { Authorization: `Bearer ${this.token}` } : {};
  }
}

export async function accepted(response: Response): Promise<Response> {
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${await response.text()}`);
  return response;
}

/** As long as the topics that set-up draws, since the length counts against a push's size. */
function randomTopic(): string {
  return randomBytes(16).toString('hex');
}
