import type { Cancel, Clock } from '../clock';
import { type Machine, pickVariables } from '../machine';
import type { Origin } from '../requests/origin';
import type { Delivery } from '../requests/ping';
import type { Terminal } from '../sessions/terminal';
import { traceAncestry } from './ancestry';
import type { Banner, ShownBanner } from './banner';
import { ringBell } from './bell';
import { type Desktop, desktopOf, hasDesktop } from './desktop';
import { trustedFolders } from './folders';
import { keepAwake } from './keep-awake';
import { NO_DESKTOP, showBanner } from './notifier';
import { Programs } from './programs';
import { readGhosttyTab, readScreen, type Screen } from './screen';
import { announce } from './speech';
import { listTmuxClients, type TmuxClient } from './tmux';

export type Reading = Omit<Screen, 'idleMs'> & { inputAt?: number };

/** PowerShell takes about a second to start, so its reading is used again for this long. */
const WINDOWS_READING_MS = 15_000;
const TRACES_KEPT = 200;

/** The user's desktop and terminals, as the hub reaches them. It starts nothing until a caller has shown one. */
export class Workplace {
  /** The last caller that showed a desktop. Cron jobs and some agents' MCP servers show none, and borrow it. */
  private lastSeen: Terminal | undefined;
  private kept: { until: number; reading: Reading } | undefined;
  private readonly traces = new Map<string, ReturnType<typeof traceAncestry>>();

  constructor(
    private readonly machine: Machine,
    private readonly clock: Clock,
    private readonly folders: () => string[] = () => trustedFolders(machine),
  ) {}

  note(origin: Origin): void {
    if (!origin.terminal || !this.isOnDesktop(origin)) return;
    this.lastSeen = { ...origin.terminal, path: undefined };
    // Now, while the shell that started the hook may still be there.
    void this.locate(origin);
  }

  hasDesktop(): boolean {
    return this.lastSeen !== undefined;
  }

  isOnDesktop({ terminal }: Origin): boolean {
    return hasDesktop(this.machine.platform, terminal);
  }

  /** The origin with all its ancestors and its tty. On Linux the caller has sent them already. */
  async locate(origin: Origin): Promise<Origin> {
    const { terminal, pid, sessionId } = origin;
    const parent = terminal?.pids[0];
    if (this.machine.platform === 'linux' || !terminal || !parent) return origin;
    if (!terminal.variables.TERM && !terminal.variables.TERM_PROGRAM) return origin;
    const key = `${pid}:${sessionId ?? parent}`;
    if (this.traces.size >= TRACES_KEPT) this.traces.clear();
    const trace =
      this.traces.get(key) ?? traceAncestry(this.programs(), this.machine.platform, [...terminal.pids, pid ?? 0]);
    this.traces.set(key, trace);
    const found = await trace;
    if (!found) this.traces.delete(key);
    return { ...origin, terminal: { ...terminal, ...found } };
  }

  async readScreen(): Promise<Reading> {
    const desktop = this.desktopFor();
    if (!desktop) return { locked: false };
    // Taken before the probe, so that input never seems later than it was.
    const now = this.clock.now();
    if (this.kept && now < this.kept.until) return this.kept.reading;
    const { idleMs, ...screen } = await readScreen(desktop);
    const reading = { ...screen, inputAt: idleMs === undefined ? undefined : now - idleMs };
    if (desktop.system === 'windows') this.kept = { until: now + WINDOWS_READING_MS, reading };
    return reading;
  }

  readTmux(socket: string): Promise<TmuxClient[]> {
    return listTmuxClients(this.programs(), socket);
  }

  async readGhosttyTab(): Promise<string | undefined> {
    const desktop = this.desktopFor();
    return desktop && readGhosttyTab(desktop);
  }

  showBanner(origin: Origin, banner: Banner): ShownBanner | undefined {
    const desktop = this.desktopFor(origin);
    return desktop && showBanner(desktop, banner);
  }

  async ringBell(origin: Origin, title: string, body: string): Promise<Delivery> {
    return ringBell(() => this.programs(), (await this.locate(origin)).terminal, title, body);
  }

  async announce(origin: Origin, line: string): Promise<Delivery> {
    const desktop = this.desktopFor(origin);
    return desktop ? announce(desktop, line) : { surface: 'sound', result: 'skipped', detail: NO_DESKTOP };
  }

  keepAwake(): Cancel | undefined {
    const desktop = this.desktopFor();
    return desktop && keepAwake(desktop);
  }

  private desktopFor(origin?: Origin): Desktop | undefined {
    const terminal = origin && this.isOnDesktop(origin) ? origin.terminal : this.lastSeen;
    return terminal && desktopOf(this.machine, terminal, this.folders());
  }

  private programs(): Programs {
    return new Programs(this.folders(), this.machine.home, pickVariables(this.machine.env, ['SystemRoot']));
  }
}
