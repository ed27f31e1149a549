import { Listeners } from '../listeners';
import type { Origin } from '../requests/origin';
import type { Session } from '../sessions/session';
import { pathWithin } from '../within';
import type { Peer } from './peer';
import type { WindowNotice, WindowState } from './protocol';

export interface EditorWindow {
  state: WindowState;
  notify(notice: WindowNotice): void;
}

/** The editor windows that are connected to the hub. */
export class EditorWindows {
  readonly changed = new Listeners();
  /** In order of last focus. */
  private readonly byPeer = new Map<Peer, EditorWindow>();

  constructor(private readonly notify: (peer: Peer, notice: WindowNotice) => void) {}

  update(peer: Peer, state: WindowState): void {
    if (state.focused) this.byPeer.delete(peer);
    this.byPeer.set(peer, { state, notify: (notice) => this.notify(peer, notice) });
    this.changed.emit();
  }

  leave(peer: Peer): void {
    if (this.byPeer.delete(peer)) this.changed.emit();
  }

  /** The one that was focused last comes first. */
  list(): EditorWindow[] {
    return [...this.byPeer.values()].toReversed();
  }

  /** Shows a session's terminal, or else the window that has its folder open. */
  reveal(session: Session): boolean {
    const windows = this.list();
    const window =
      windows.find(({ state }) => terminalOf(session.origin, state) !== undefined) ??
      windows.find(({ state }) => state.folders.some((folder) => pathWithin(folder, session.origin.cwd) !== undefined));
    window?.notify({ type: 'reveal-session', session, terminalPid: terminalOf(session.origin, window.state) });
    return window !== undefined;
  }
}

/** The shell of the window's terminal in which the agent runs. */
export function terminalOf(origin: Origin, window: WindowState): number | undefined {
  return window.terminalPids.find((pid) => origin.terminal?.pids.includes(pid));
}
