import { unwatchFile, watchFile } from 'node:fs';
import type { Cancel } from '../clock';
import type { SessionList } from '../hub/session-list';
import type { Overrides, Source } from '../requests/origin';
import type { Session, SessionEvent } from '../sessions/session';
import { isMidTurn, sessionKey } from '../sessions/transitions';
import type { AgentEvent } from './agent-event';
import { hookedAdapter } from './registry';
import { findLast } from './transcript';

/** Returns what was done about the event. */
type Dispatch = (session: Session | undefined, event: SessionEvent, overrides: Overrides) => string;

/** A stat, not a file event: the transcript may not exist yet, and homes can be on a network. */
const LOOK_EVERY_MS = 1000;

/** The hub's part that turns what hooks report, and the errors that only a transcript shows, into session events. */
export class Reports {
  private readonly notes = new Map<string, { overrides: Overrides; said?: string }>();
  private readonly watches = new Map<string, Cancel>();

  constructor(
    private readonly sessions: SessionList,
    private readonly dispatch: Dispatch,
  ) {
    sessions.left.add(({ key }) => {
      this.notes.delete(key);
      this.unwatch(key);
    });
    for (const session of sessions.list()) this.follow(session);
  }

  /** Returns what was done, for the hook's log. */
  take(source: Source, event: AgentEvent, overrides: Overrides): string {
    const key = sessionKey(source);
    const before = this.sessions.get(key);
    switch (event.type) {
      case 'said':
        if (!before) this.record(source, { type: 'started' }, overrides);
        this.notes.set(key, { overrides, said: event.message });
        return 'kept the message for the end of the turn';
      case 'fallback':
        // With no turn ever seen to start, this is the only hook that the agent has.
        return before?.turnStartedAt !== undefined && !isMidTurn(before)
          ? 'no ping: the end of this turn was reported already'
          : this.take(source, event.event, overrides);
      case 'finished':
        return this.record(source, { ...event, message: this.notes.get(key)?.said || event.message }, overrides);
      case 'ended':
        this.lookForError(key);
        return this.record(source, event, overrides);
      default:
        return this.record(source, event, overrides);
    }
  }

  dispose(): void {
    for (const key of this.watches.keys()) this.unwatch(key);
  }

  private record(source: Source, event: SessionEvent, overrides: Overrides): string {
    const session = this.sessions.record(this.sessions.originOf(source), event);
    if (session) {
      this.notes.set(session.key, { overrides });
      this.follow(session);
    }
    return this.dispatch(session, event, overrides);
  }

  private follow(session: Session): void {
    const { key, origin } = session;
    const { transcript } = origin;
    if (!transcript || !isMidTurn(session) || !hookedAdapter(origin.agent)?.hooks.transcriptErrors?.live) {
      return this.unwatch(key);
    }
    if (this.watches.has(key)) return;
    const look = (): void => this.lookForError(key);
    watchFile(transcript, { interval: LOOK_EVERY_MS, persistent: false }, look);
    // The error may have been written before the watch began, or while there was no hub.
    const firstLook = setTimeout(look, LOOK_EVERY_MS).unref();
    this.watches.set(key, () => {
      clearTimeout(firstLook);
      unwatchFile(transcript, look);
    });
  }

  private unwatch(key: string): void {
    this.watches.get(key)?.();
    this.watches.delete(key);
  }

  private lookForError(key: string): void {
    const session = this.sessions.get(key);
    const errors = session && hookedAdapter(session.origin.agent)?.hooks.transcriptErrors;
    if (!errors || !isMidTurn(session)) return;
    const failure = findLast(session.origin.transcript, (line) => errors.read(line));
    if (!failure || !(failure.at >= (session.turnStartedAt ?? session.since))) return;
    this.record(session.origin, { type: 'failed', message: failure.message }, this.notes.get(key)?.overrides ?? {});
  }
}
