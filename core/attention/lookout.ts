import { GHOSTTY } from '../desktop/screen';
import { tmuxSocketOf } from '../desktop/tmux';
import type { Workplace } from '../desktop/workplace';
import type { HubContext } from '../hub/context';
import { terminalOf } from '../hub/editor-windows';
import type { Origin } from '../requests/origin';
import { sessionKey } from '../sessions/transitions';
import { EditorActivity, editorSpot } from './editor-activity';
import { type Input, placeOf, type Signs } from './presence';

/** One look around. */
export interface View {
  signs: Signs;
  /** Where each agent that was asked about runs. One that is missing is never looked at. */
  spots: Map<Origin, string | undefined>;
}

/** Gathers the signs of a person from prompts, editor windows, tmux and the desktop. */
export class Lookout {
  private readonly editor: EditorActivity;
  private promptedAt = -Infinity;
  /** By session: the Ghostty tab that was in front when the user last sent it a prompt. */
  private readonly tabs = new Map<string, string>();

  constructor(
    private readonly hub: Pick<HubContext, 'clock' | 'sessions' | 'settings' | 'windows'>,
    private readonly workplace: Workplace,
  ) {
    this.editor = new EditorActivity(hub.windows, hub.clock);
    hub.sessions.left.add(({ key }) => this.tabs.delete(key));
  }

  notePrompt(origin: Origin): void {
    this.promptedAt = this.hub.clock.now();
    if (appOf(origin) !== GHOSTTY || !this.hub.settings.read().get('GHOSTTY_TABS')) return;
    void this.workplace.readGhosttyTab().then((tab) => tab && this.tabs.set(sessionKey(origin), tab));
  }

  /** Whether the user is away, and there is nothing to probe that could say otherwise. */
  isSurelyAway(origin: Origin, patienceMs: number): boolean {
    if (this.workplace.hasDesktop() || this.sockets([origin]).length > 0) return false;
    const signs = { locked: false, inputs: this.knownInputs(undefined) };
    return placeOf(signs, undefined, this.hub.clock.now(), patienceMs) === 'away';
  }

  async look(origins: Origin[]): Promise<View> {
    const [{ locked, inputAt, frontApp }, clients, located] = await Promise.all([
      this.workplace.readScreen(),
      Promise.all(this.sockets(origins).map((socket) => this.workplace.readTmux(socket))),
      Promise.all(origins.map((origin) => this.workplace.locate(origin))),
    ]);
    const inputs = this.knownInputs(inputAt);
    for (const { socket, pane, focused, inputAt: at } of clients.flat()) {
      inputs.push({ at, spot: focused ? `tmux ${socket} ${pane}` : undefined });
    }
    if (inputAt !== undefined) {
      const tab = frontApp === GHOSTTY && this.tabs.size > 0 ? await this.workplace.readGhosttyTab() : undefined;
      inputs.push({ at: inputAt, spot: frontApp && `app ${frontApp}` }, { at: inputAt, spot: tab && `tab ${tab}` });
    }
    const spots = new Map(origins.map((origin, index) => [origin, this.spotOf(located[index] ?? origin, frontApp)]));
    return { signs: { locked, inputs }, spots };
  }

  dispose(): void {
    this.editor.dispose();
  }

  private knownInputs(desktopInputAt: number | undefined): Input[] {
    return [{ at: this.promptedAt }, ...this.editor.inputs(desktopInputAt)];
  }

  private sockets(origins: Origin[]): string[] {
    const all = [...origins, ...this.hub.sessions.list().map(({ origin }) => origin)];
    return [...new Set(all.flatMap(({ terminal }) => tmuxSocketOf(terminal) ?? []))];
  }

  /** The most exact name for where an agent runs. When in doubt there is none, which costs a banner, not silence. */
  private spotOf(origin: Origin, frontApp: string | undefined): string | undefined {
    const [app, key, socket] = [appOf(origin), sessionKey(origin), tmuxSocketOf(origin.terminal)];
    if (app && frontApp && app !== frontApp) return undefined;
    if (socket) return `tmux ${socket} ${origin.terminal?.variables.TMUX_PANE}`;
    const windows = this.hub.windows.list();
    const terminalPid = windows.map(({ state }) => terminalOf(origin, state)).find(Boolean);
    if (terminalPid) return editorSpot(terminalPid);
    if (this.tabs.has(key)) return `tab ${this.tabs.get(key)}`;
    // An editor in front, or an app that holds several agents, does not tell which one the user sees.
    const isShared = this.hub.sessions.list().some((other) => other.key !== key && appOf(other.origin) === app);
    return app && !isShared && !windows.some(({ state }) => state.focused) ? `app ${app}` : undefined;
  }
}

/** The macOS app that the agent was started from. */
export function appOf({ terminal }: Origin): string | undefined {
  return /^\w[\w.-]*$/.exec(terminal?.variables.__CFBundleIdentifier ?? '')?.[0];
}
