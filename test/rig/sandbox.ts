import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { findOnPath } from '../../scripts/programs.mjs';
import { Child, type ChildOptions, type Result, signalProcess } from './child';
import { onCleanup, onExit } from './cleanup';
import { assertLoopback, listen } from './loopback';
import { endProcess, isAlive, processesIn, wasStartedFrom } from './process-table';

export const ROOT = resolve(__dirname, '../..');
export const TASKBELL = join(ROOT, 'dist/taskbell.cjs');
export const CONFIG = '.config/taskbell/config';

export type Config = Record<string, string | number>;

export interface SandboxOptions {
  /** `awkward` has spaces, quotes, `$` and non-ASCII letters; `long` is too long for a socket's path. */
  home?: keyof typeof HOME_NAMES;
  /** Settings to start with. `false` leaves the home empty; set-up then has to be given `--server`. */
  config?: Config | false;
  /** `false` keeps `node` off PATH. */
  node?: boolean;
}

const HOME_NAMES = { plain: 'home', awkward: `Zoë O'Neil "家" $HOME & co`, long: 'long-home-'.repeat(20) };

// PATH holds these alone, so that no test finds the developer's agents or raises a banner on their desktop.
const BASIC_PROGRAMS =
  `sh bash env git cat ls cp mv rm ln mkdir rmdir touch chmod echo printf test true false sleep head
  tail sed awk grep find sort tr cut wc tee xargs dirname basename readlink realpath mktemp uname hostname id date ps
  which stty tar gzip`
    .split(/\s+/)
    .flatMap((name) => findOnPath(name) ?? []);

/** A temporary home and project with an otherwise empty environment. All that it starts ends at clean-up. */
export async function createSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const deadServer = await listen(createServer((socket) => socket.resetAndDestroy()));
  const sandbox = new Sandbox(HOME_NAMES[options.home ?? 'plain'], deadServer);
  for (const path of BASIC_PROGRAMS) sandbox.addToPath(path);
  if (options.node !== false) sandbox.addToPath(process.execPath, 'node');
  if (options.config !== false) sandbox.writeConfig(options.config ?? {});
  return sandbox;
}

export class Sandbox {
  readonly root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tb-')));
  readonly tmp = join(this.root, 'tmp');
  readonly bin = join(this.root, 'bin');
  /** A git repository named `shop`, on the branch `main`, and the working folder of all that runs here. */
  readonly project = join(this.root, 'shop');
  readonly home: string;
  /** The whole environment of what runs here. A test may add to it. */
  readonly env: Record<string, string>;
  private readonly children: Child[] = [];

  /** `deadServer` is a loopback address that drops every connection. */
  constructor(
    homeName: string,
    readonly deadServer: string,
  ) {
    this.home = join(this.root, homeName);
    this.env = { HOME: this.home, TMPDIR: this.tmp, PATH: this.bin, LANG: 'C.UTF-8' };
    const git = ['objects', 'refs'].map((name) => join(this.project, '.git', name));
    for (const folder of [this.home, this.tmp, this.bin, ...git]) fs.mkdirSync(folder, { recursive: true });
    this.write(join(this.project, '.git/HEAD'), 'ref: refs/heads/main\n');
    onCleanup(() => this.dispose());
    onExit(() => {
      if (!fs.existsSync(this.root)) return;
      for (const pid of this.strays()) signalProcess(pid, 'SIGKILL');
      this.removeFolder();
    });
  }

  /** Runs the built CLI to its end. */
  taskbell(args: string[], options?: ChildOptions): Promise<Result> {
    return this.run(process.execPath, [TASKBELL, ...args], options);
  }

  /** Starts the built CLI, with stdin open. */
  spawnTaskbell(args: string[], options?: ChildOptions): Child {
    return this.spawn(process.execPath, [TASKBELL, ...args], options);
  }

  run(command: string, args: string[] = [], options?: ChildOptions): Promise<Result> {
    return this.spawn(command, args, { input: '', ...options }).done;
  }

  spawn(command: string, args: string[] = [], options: ChildOptions = {}): Child {
    const env = { ...this.env, ...options.env };
    this.refuseDefaultServer(args, env);
    const child = new Child(command, args, { cwd: this.project, ...options, env });
    this.children.push(child);
    onCleanup(() => child.stop());
    return child;
  }

  /** This and the other file methods take a path from the home folder, or an absolute one. */
  path(file: string): string {
    return resolve(this.home, file);
  }

  exists(file: string): boolean {
    return fs.existsSync(this.path(file));
  }

  read(file: string): string {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  readJson(file: string) {
    return JSON.parse(this.read(file));
  }

  /** A log's entries; none if it does not exist yet. */
  readJsonLines(file: string) {
    const lines = this.exists(file) ? this.read(file).split('\n').filter(Boolean) : [];
    return lines.map((line) => JSON.parse(line));
  }

  /** Writes text as it is and anything else as JSON, making folders as needed. Returns the full path. */
  write(file: string, content: string | object, mode?: number): string {
    const path = this.path(file);
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    fs.writeFileSync(path, typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`, { mode });
    return path;
  }

  /** Sets these keys in TaskBell's config and keeps the others. The server is always on loopback. */
  writeConfig(config: Config): void {
    const settings = { NTFY_SERVER: this.setting('NTFY_SERVER') ?? this.deadServer, ...config };
    assertLoopback(settings.NTFY_SERVER);
    const lines = this.exists(CONFIG) ? this.read(CONFIG).split('\n') : [];
    const kept = lines.filter((line) => line && !(line.split('=')[0]! in settings));
    const added = Object.entries(settings).map(([key, value]) => `${key}="${value}"`);
    // A running hub must never read a half-written file.
    fs.renameSync(this.write(`${CONFIG}.new`, [...kept, ...added, ''].join('\n'), 0o600), this.path(CONFIG));
  }

  /** Puts a real program on PATH. */
  addToPath(path: string, name = basename(path)): void {
    fs.rmSync(join(this.bin, name), { force: true });
    fs.symlinkSync(path, join(this.bin, name));
  }

  /** The pid in the hub's newest claim, if that process is alive. */
  hubPid(): number | undefined {
    return this.claimedPids().find(isAlive);
  }

  async killHub(signal?: NodeJS.Signals): Promise<void> {
    const pid = this.hubPid();
    if (!pid || !wasStartedFrom(this.root, pid)) throw new Error('No hub of this sandbox is running');
    await endProcess(pid, signal);
  }

  /** All that still runs in the sandbox's folders, detached or not. Linux only. */
  processes(): { pid: number; command: string }[] {
    return processesIn(this.root);
  }

  async dispose(): Promise<void> {
    await Promise.all(this.children.map((child) => child.stop()));
    // A client that outlives its hub starts another, hence the loop.
    for (let pids = this.strays(); pids.length > 0; pids = this.strays()) {
      await Promise.all(pids.map((pid) => endProcess(pid)));
    }
    this.removeFolder();
  }

  private removeFolder(): void {
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  private strays(): number[] {
    const hubs = this.claimedPids().filter((pid) => wasStartedFrom(this.root, pid));
    return [...hubs, ...this.processes().map(({ pid }) => pid)].filter((pid) => pid !== process.pid && isAlive(pid));
  }

  private claimedPids(): number[] {
    const hosts = this.path('.taskbell/hub');
    try {
      return fs.readdirSync(hosts).flatMap((host) => {
        const claims = join(hosts, host, 'claims');
        const numbers = fs.existsSync(claims) ? fs.readdirSync(claims).map(Number).filter(Boolean) : [];
        return numbers.length > 0 ? (this.readJson(join(claims, `${Math.max(...numbers)}`)).pid ?? []) : [];
      });
    } catch {
      // No hub has run yet, or the test has damaged its files.
      return [];
    }
  }

  private setting(key: string): string | undefined {
    const line = new RegExp(`^\\s*(?:export )?${key} *= *["']?([^"'\\s]+)`, 'im');
    const isFile = fs.statSync(this.path(CONFIG), { throwIfNoEntry: false })?.isFile();
    return isFile ? line.exec(this.read(CONFIG))?.[1] : undefined;
  }

  /** With a topic and no server TaskBell would use the public one, and set-up draws a topic by itself. */
  refuseDefaultServer(args: string[] = [], env: ChildOptions['env'] = {}): void {
    const pairs =
      (args.includes('setup') || args.includes('pair')) &&
      !['off', '--dry-run', '--help'].some((word) => args.includes(word));
    if (!pairs && !env.NTFY_TOPIC && !this.setting('NTFY_TOPIC')) return;
    const flag = args.includes('--server') ? args[args.indexOf('--server') + 1] : undefined;
    const server = flag ?? env.NTFY_SERVER ?? this.setting('NTFY_SERVER');
    if (server === undefined) throw new Error('Name a server or pass --ntfy off: tests never use the default server');
    assertLoopback(server);
  }
}
