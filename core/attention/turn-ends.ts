import { newId } from '../requests/ids';
import type { Ping } from '../requests/ping';
import type { Session, SessionEvent } from '../sessions/session';
import { shorten } from '../text';
import { READ_LENGTH } from './wording';

/** Some agents report each retry of a failing call, a few seconds apart. */
const ERROR_BURST_MS = 60_000;

export type TurnEnd = Extract<SessionEvent, { message: string }>;

/** One ping for each real finish. */
export class TurnEnds {
  private readonly failedAt = new Map<string, number>();

  /** Why an event that could ping does not, if it does not. */
  whyNoPing({ key, heardAt }: Session, event: TurnEnd, hasOpenRequest: boolean): string | undefined {
    if (event.type === 'waiting') return hasOpenRequest ? 'a request of this session is open already' : undefined;
    const last = this.failedAt.get(key) ?? -Infinity;
    if (event.type === 'finished') this.forget(key);
    else this.failedAt.set(key, heardAt);
    return event.type === 'failed' && heardAt - last < ERROR_BURST_MS
      ? 'this burst of errors has had its ping'
      : undefined;
  }

  /** After a new prompt, an error is news again. */
  forget(key: string): void {
    this.failedAt.delete(key);
  }
}

export function pingOf({ origin, turnStartedAt }: Session, { type, message }: TurnEnd, now: number): Ping {
  return {
    id: newId(),
    event: { finished: 'done', failed: 'error', waiting: 'waiting' }[type],
    message: shorten(message, READ_LENGTH),
    origin,
    createdAt: now,
    tookMs: turnStartedAt === undefined ? undefined : now - turnStartedAt,
  };
}
