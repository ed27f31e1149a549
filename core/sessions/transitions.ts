import type { Origin, Source } from '../requests/origin';
import type { Request } from '../requests/request';
import { shorten } from '../text';
import type { Session, SessionEvent } from './session';

/** Kept longer than any surface shows them, so that a secret is still whole when it is masked. */
const KEPT_TEXT = 2000;

/** An agent that names no session has one for each folder. */
export function sessionKey({ agent, sessionId, cwd }: Source): string {
  return `${agent}:${sessionId || cwd}`;
}

export function isMidTurn({ state }: Session): boolean {
  return state === 'working' || state === 'waiting';
}

/** The session after an event. It is gone after `ended`. */
export function advance(
  before: Session | undefined,
  origin: Origin,
  event: SessionEvent,
  now: number,
): Session | undefined {
  const firstPrompt = event.type === 'prompted' && event.byPerson ? shorten(event.prompt, KEPT_TEXT) : undefined;
  const known = { ...origin, sessionTitle: origin.sessionTitle || before?.origin.sessionTitle || firstPrompt };
  const enter = (state: Session['state'], message?: string): Session => ({
    key: sessionKey(origin),
    origin: known,
    state,
    since: before?.state === state ? before.since : now,
    heardAt: now,
    turnStartedAt: before?.turnStartedAt,
    message: message ? shorten(message, KEPT_TEXT) : undefined,
  });
  switch (event.type) {
    case 'started':
      // Compaction announces a start in the middle of a turn.
      return enter(before?.state ?? 'done', before?.message);
    case 'prompted':
      return { ...enter('working'), since: now, turnStartedAt: now };
    case 'finished':
      return enter('done', event.message);
    case 'failed':
      return enter('failed', event.message);
    case 'waiting':
      return enter('waiting', event.message);
    case 'interrupted':
      return enter('done');
    case 'ended':
      return undefined;
  }
}

/** The sessions as they are shown: one with an open request is waiting, also if its agent has no hooks. */
export function withWaiting(sessions: Session[], oldestFirst: Request[]): Session[] {
  const shown = new Map(sessions.map((session) => [session.key, session]));
  for (const { origin, createdAt } of oldestFirst.toReversed()) {
    const key = sessionKey(origin);
    shown.set(key, { key, origin, heardAt: createdAt, ...shown.get(key), state: 'waiting', since: createdAt });
  }
  return [...shown.values()];
}
