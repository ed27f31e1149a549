import { setImmediate as turn } from 'node:timers/promises';
import { Dispatcher } from '../../core/attention/dispatcher';
import { Snooze } from '../../core/attention/snooze';
import type { Banner } from '../../core/desktop/banner';
import { EditorWindows } from '../../core/hub/editor-windows';
import type { WindowState } from '../../core/hub/protocol';
import { RequestBook } from '../../core/hub/request-book';
import { SessionList } from '../../core/hub/session-list';
import type { Origin } from '../../core/requests/origin';
import { pingContent } from '../../core/requests/ping-content';
import type { SessionEvent } from '../../core/sessions/session';
import { Settings } from '../../core/settings/settings';
import { draftOf, FakeClock, MemoryStore, ORIGIN, yesOrNo } from './fake-hub';

const SOCKET = '/tmp/tmux-socket';

/** An agent in a tmux pane of its own. */
export const inPane = (pane: number): Origin => ({
  ...ORIGIN,
  sessionId: `session-${pane}`,
  terminal: { pids: [100 + pane], variables: { TMUX: `${SOCKET},1,0`, TMUX_PANE: `%${pane}` } },
});

/** The real dispatcher and hub parts on a fake clock, with a scripted person and surfaces that only record. */
export class FakeDesk {
  readonly clock = new FakeClock();
  readonly store = new MemoryStore();
  readonly pushedRequests: string[] = [];
  /** One entry for each message to the phone. */
  readonly pushedPings: { title: string; body: string }[][] = [];
  readonly banners: (Banner & { withdrawn: boolean })[] = [];
  readonly notices: { window: string; type: string }[] = [];
  readonly bells: string[] = [];
  readonly dead = new Set<number>();
  readonly screen: { locked: boolean; inputAt?: number; frontApp?: string } = { locked: false };
  client: { pane: string; inputAt: number } | undefined;
  ghosttyTab: string | undefined;
  hasDesktop = true;
  bannersFail = false;
  phoneFails: false | { retry: boolean } = false;
  probes = 0;
  tabProbes = 0;
  awake = 0;
  hub = this.startHub();

  constructor(public config: Record<string, string | number> = {}) {}

  restartHub() {
    for (const part of [this.hub.dispatcher, this.hub.snooze, this.hub.sessions, this.hub.requests]) part.dispose();
    this.hub = this.startHub();
  }

  /** The user types in a tmux pane, or with none in some other program. */
  type(pane?: number) {
    if (this.hasDesktop) this.screen.inputAt = this.clock.now();
    if (pane !== undefined) this.client = { pane: `%${pane}`, inputAt: this.clock.now() };
  }

  /** `meanwhile` runs each second. */
  async pass(seconds: number, meanwhile?: () => void) {
    for (let second = 0; second < seconds; second++) {
      this.clock.advance(1000);
      meanwhile?.();
      await turn();
    }
  }

  async report(origin: Origin, event: SessionEvent) {
    const did = this.hub.dispatcher.report(this.hub.sessions.record(origin, event), event, {});
    await turn();
    return did;
  }

  prompt(origin: Origin, byPerson = true) {
    return this.report(origin, { type: 'prompted', prompt: 'Fix the cart', byPerson });
  }

  finish(origin: Origin, message = 'All tests pass.', background: string[] = []) {
    return this.report(origin, { type: 'finished', message, background });
  }

  notify(origin: Origin, message: string, { overrides = {}, immediate = false } = {}) {
    const ping = { ...pingContent('notify', message), origin, createdAt: this.clock.now() };
    return this.hub.dispatcher.ping(ping, overrides, immediate);
  }

  async ask(origin: Origin, body: Parameters<typeof draftOf>[0] = yesOrNo(), immediate = false) {
    const { request } = this.hub.requests.open(draftOf(body, { immediate }), origin);
    await turn();
    return request.id;
  }

  async window(name: string, state: Partial<WindowState>) {
    const whole = { focused: false, active: false, remote: false, folders: [], terminalPids: [], ...state };
    this.hub.windows.update(name as never, whole);
    await turn();
  }

  private startHub() {
    const { clock } = this;
    const { openShelf } = this.store;
    const text = () =>
      Object.entries({ NTFY_TOPIC: 'topic', ...this.config }).map(([key, value]) => `${key}="${value}"`);
    const context = {
      clock,
      openShelf,
      log: () => {},
      changed: () => {},
      settings: { read: (overrides) => new Settings('config', text().join('\n'), overrides) },
      requests: new RequestBook(openShelf, clock, () => 'nonce'),
      sessions: new SessionList(openShelf, clock, 'desk', (pid) => !this.dead.has(pid)),
      windows: new EditorWindows((peer, { type }) => this.notices.push({ window: peer as never, type })),
    };
    const phone = {
      push: (id) => void this.pushedRequests.push(id),
      sendPings: async (pings) => {
        this.pushedPings.push(pings.map(({ title, body }) => ({ title, body })));
        return {
          surface: 'phone',
          result: this.phoneFails ? 'failed' : 'sent',
          detail: '',
          retry: false,
          ...this.phoneFails,
        };
      },
    };
    const snooze = new Snooze(context);
    return {
      ...context,
      snooze,
      dispatcher: new Dispatcher(context as never, phone as never, this.workplace() as never, snooze),
    };
  }

  private workplace() {
    return {
      note: () => {},
      hasDesktop: () => this.hasDesktop,
      isOnDesktop: () => this.hasDesktop,
      locate: async (origin) => origin,
      readScreen: async () => {
        this.probes++;
        return { ...this.screen };
      },
      readTmux: async () => (this.client ? [{ ...this.client, socket: SOCKET, focused: true }] : []),
      readGhosttyTab: async () => {
        this.tabProbes++;
        return this.ghosttyTab;
      },
      showBanner: (_origin, banner) => {
        if (!this.hasDesktop) return undefined;
        const shown = { ...banner, withdrawn: false };
        if (!this.bannersFail) this.banners.push(shown);
        const delivery = Promise.resolve({
          surface: 'banner',
          result: this.bannersFail ? 'failed' : 'sent',
          detail: '',
        });
        return { delivery, withdraw: () => (shown.withdrawn = true) };
      },
      ringBell: async (_origin, title) => {
        this.bells.push(title);
        return { surface: 'bell', result: 'sent', detail: '' };
      },
      keepAwake: () => {
        this.awake++;
        return () => this.awake--;
      },
    };
  }
}
