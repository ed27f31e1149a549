import type { Cancel, Clock } from '../clock';
import { hexDigest } from '../digest';
import { processExists } from '../processes';
import { Listeners } from '../listeners';
import type { Origin, Source } from '../requests/origin';
import type { Request } from '../requests/request';
import { describeCheckout } from '../sessions/checkout';
import { Session, type SessionEvent } from '../sessions/session';
import { advance, sessionKey } from '../sessions/transitions';
import type { OpenShelf, Shelf } from './store';

const CHECK_EVERY_MS = 10_000;
/** With no process known to be the agent's own, this much silence means that a session is over. */
const SILENT_FOR_MS = 4 * 3600 * 1000;

/** The agent conversations on this machine. */
export class SessionList {
  readonly changed = new Listeners();
  /** `died` is an agent whose process went without a word. */
  readonly left = new Listeners<[Session, 'ended' | 'died' | 'silent']>();
  private readonly byKey = new Map<string, Session>();
  private readonly shelf: Shelf<Session>;
  private readonly unsaved = new Set<string>();
  private cancelCheck: Cancel | undefined;

  constructor(
    openShelf: OpenShelf,
    private readonly clock: Clock,
    private readonly host: string,
    private readonly isRunning: (pid: number) => boolean = processExists,
  ) {
    this.shelf = openShelf('sessions', Session);
    for (const session of this.shelf.load().values()) this.byKey.set(session.key, session);
    this.scheduleCheck(0);
  }

  get(key: string): Session | undefined {
    return this.byKey.get(key);
  }

  list(): Session[] {
    return [...this.byKey.values()];
  }

  /** Adds what the hub knows to what a caller says. */
  originOf(source: Source): Origin {
    const known = this.byKey.get(sessionKey(source))?.origin;
    return {
      ...source,
      ...describeCheckout(source.cwd),
      host: this.host,
      sessionTitle: source.sessionTitle || known?.sessionTitle,
      pid: source.pid ?? known?.pid,
      transcript: source.transcript ?? known?.transcript,
      terminal: source.terminal ?? known?.terminal,
    };
  }

  /** Returns the session as it is after the event. */
  record(origin: Origin, event: SessionEvent): Session | undefined {
    const before = this.byKey.get(sessionKey(origin));
    const after = advance(before, origin, event, this.clock.now());
    if (after) this.put({ ...after, ancestor: before && this.ancestorOf(before, origin) });
    else if (before) this.remove(before, 'ended');
    return after;
  }

  /** An MCP server is often not told its session, or keeps the id of one that has ended. This finds it again. */
  adopt(source: Source): Source {
    if (this.byKey.has(sessionKey(source))) return source;
    const sameAgent = this.list()
      .map(({ origin }) => origin)
      .filter(({ agent }) => agent === source.agent);
    const parents = sameAgent.filter(({ pid }) => pid !== undefined && source.terminal?.pids.includes(pid));
    const [match, rival] =
      parents.length > 0 || source.sessionId ? parents : sameAgent.filter(({ cwd }) => cwd === source.cwd);
    return match && !rival ? { ...source, sessionId: match.sessionId } : source;
  }

  /** An agent that asks is in the middle of a turn, even if no hook has said so. */
  noteAsking({ origin, body, call }: Request): void {
    const key = sessionKey(origin);
    const before = this.byKey.get(key);
    // Only hooks say when a session ends, and an approval or an agent's own prompt comes from a hook.
    if (!before && !((body.kind === 'approval' || call) && origin.sessionId)) return;
    const now = this.clock.now();
    const since = before?.state === 'working' ? before.since : now;
    this.put({
      ...before,
      key,
      origin: before?.origin ?? origin,
      state: 'working',
      since,
      heardAt: now,
      message: undefined,
    });
  }

  dispose(): void {
    this.cancelCheck?.();
  }

  /**
   * The nearest process above two different hook calls has outlived a call, so it is the agent or something that holds
   * it, and not a hook's own shell. One that cannot be seen from here is in a container.
   */
  private ancestorOf({ origin, ancestor }: Session, { terminal }: Origin): number | undefined {
    const [earlier = [], later = []] = [origin.terminal?.pids, terminal?.pids];
    if (earlier[0] === later[0]) return ancestor;
    const shared = later.find((pid) => earlier.includes(pid));
    return shared !== undefined && this.isRunning(shared) ? shared : undefined;
  }

  private put(session: Session): void {
    const isNew = !this.byKey.has(session.key);
    this.byKey.set(session.key, session);
    this.unsaved.add(session.key);
    // Creating a file is quick. Replacing one can take milliseconds, which neither the hook nor the push need wait for.
    if (isNew) this.save();
    else setImmediate(() => this.save());
    this.scheduleCheck(CHECK_EVERY_MS);
    this.changed.emit();
  }

  private save(): void {
    for (const key of this.unsaved) {
      const session = this.byKey.get(key);
      if (session) this.shelf.trySave(fileName(session), session);
    }
    this.unsaved.clear();
  }

  private remove(session: Session, how: 'ended' | 'died' | 'silent'): void {
    this.byKey.delete(session.key);
    this.shelf.remove(fileName(session));
    this.left.emit(session, how);
    this.changed.emit();
  }

  /** No system tells a process that a stranger has ended, so the list is checked while it has entries. */
  private scheduleCheck(afterMs: number): void {
    if (this.cancelCheck || this.byKey.size === 0) return;
    this.cancelCheck = this.clock.at(this.clock.now() + afterMs, () => {
      this.cancelCheck = undefined;
      for (const session of this.byKey.values()) {
        const { pid } = session.origin;
        const watched = pid ?? session.ancestor;
        if (watched !== undefined && !this.isRunning(watched)) this.remove(session, 'died');
        else if (pid === undefined && this.clock.now() - session.heardAt > SILENT_FOR_MS)
          this.remove(session, 'silent');
      }
      this.scheduleCheck(CHECK_EVERY_MS);
    });
  }
}

function fileName({ key }: Session): string {
  return hexDigest(key, 24);
}
