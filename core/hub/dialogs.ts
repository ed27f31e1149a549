import * as z from 'zod/mini';
import type { Fate } from '../agents/agent-event';
import { steeringOf } from '../agents/steering';
import type { Cancel } from '../clock';
import { logDecision } from '../logs/approvals-log';
import type { Outcome } from '../requests/outcome';
import type { Request } from '../requests/request';
import type { SessionEvent } from '../sessions/session';
import { sessionKey } from '../sessions/transitions';
import type { HubContext } from './context';
import type { Shelf } from './store';

/** The news that a tool ran comes from a hook that nothing waits for, so the end of the turn can overtake it. */
const STRAGGLERS_MS = 3000;

const CLOSED_AT_THE_DESK = 'its dialog has closed';
const NOT_TAKEN = 'the agent did not say that it ran';

/** A session can end in the middle of a tool, so its silence proves nothing, and an answer stays `sent`. */
type Ended = 'turn' | 'session';

/**
 * The agents' own prompts, from their request to what really became of them. An answer from here races the dialog,
 * and no agent says who won, so that is worked out from what the agent does next. Only then is it audited.
 */
export class Dialogs {
  /** In order of time, and whole. */
  private readonly unsettled = new Map<string, Request>();
  private readonly lastCalls = new Map<string, Cancel>();
  private readonly shelf: Shelf<true>;

  constructor(private readonly hub: Pick<HubContext, 'clock' | 'openShelf' | 'paths' | 'requests' | 'sessions'>) {
    const { requests, sessions } = hub;
    this.shelf = hub.openShelf('dialogs', z.literal(true));
    for (const id of this.shelf.load().keys()) {
      const request = requests.get(id)?.request;
      if (request) this.unsettled.set(id, request);
      else this.shelf.remove(id);
    }
    requests.opened.add(({ request }) => this.follow(request));
    requests.closed.add(({ outcome }, request) => {
      const isGranted = 'surface' in outcome && outcome.surface === 'grant';
      if (request.call?.dialog === 'held' || (request.call?.dialog && isGranted)) this.audit(request, outcome);
    });
    sessions.left.add(({ key }) => this.wrapUp(this.of(key), 'session'));
    this.wrapUp(
      [...this.unsettled.values()].filter(({ origin }) => !sessions.get(sessionKey(origin))),
      'session',
    );
  }

  hearSession(session: string, event: SessionEvent): void {
    if (event.type === 'started' || event.type === 'waiting') return;
    if (event.type === 'ended') return this.wrapUp(this.of(session), 'session');
    const isAllOver = event.type === 'finished' && event.background.length === 0;
    this.wrapUp(this.of(session).filter(({ call }) => isAllOver || !call?.outlivesTurn));
  }

  /** `startedAt` is when a tool that ran began, at the latest. Returns what was done, for the hook's log. */
  hearFate(session: string, key: string, fate: Fate, startedAt?: number): string {
    const request = this.likeliest(session, key, startedAt);
    const entry = request && this.hub.requests.get(request.id);
    if (!request || !entry) return 'no request was about this call';
    const { id, body } = request;
    const before = entry.state === 'closed' ? entry.outcome : undefined;
    // A tool that began before the answer was given had its yes from the dialog.
    const wasInTime = entry.state === 'closed' && entry.closedAt <= (startedAt ?? Infinity);
    const isYes = before?.status === 'approved' || before?.status === 'answered';
    const agrees = fate === 'closed' || (fate === 'ran' ? isYes && wasInTime : !isYes);
    if (before && 'surface' in before && agrees) this.confirm(id, before);
    else if (fate === 'closed') this.hub.requests.withdraw(id, CLOSED_AT_THE_DESK);
    else this.hub.requests.conclude(id, inDialog(body.kind, fate));
    if (fate === 'ran') {
      if (this.hub.sessions.get(session)?.state === 'waiting') this.hub.sessions.noteAsking(request);
      this.settle(request);
    } else if (fate === 'refused') this.wrapUp([request]);
    return 'noted what became of its request';
  }

  /** These dialogs are gone. What is not heard of them soon never will be. */
  wrapUp(requests: Pick<Request, 'id'>[], ended: Ended = 'turn'): void {
    const { clock } = this.hub;
    for (const { id } of requests) {
      const request = this.unsettled.get(id);
      if (!request || this.lastCalls.has(id)) continue;
      this.hub.requests.withdraw(id, CLOSED_AT_THE_DESK);
      this.lastCalls.set(
        id,
        clock.at(clock.now() + STRAGGLERS_MS, () => this.giveUpOn(request, ended)),
      );
    }
  }

  dispose(): void {
    for (const cancel of this.lastCalls.values()) cancel();
  }

  private follow(request: Request): void {
    if (request.call?.dialog !== 'racing') return;
    this.unsettled.set(request.id, request);
    this.shelf.trySave(request.id, true);
  }

  private of(session: string): Request[] {
    return [...this.unsettled.values()].filter(({ origin }) => sessionKey(origin) === session);
  }

  /** A model may make the same call again after a deny, and that run says nothing about the denied one. */
  private likeliest(session: string, key: string, startedAt: number | undefined): Request | undefined {
    const rankOf = ({ id }: Request): number => {
      const entry = this.hub.requests.get(id);
      if (entry?.state !== 'closed') return 1;
      if (entry.outcome.status === 'approved' || entry.outcome.status === 'answered') return 0;
      const isLaterCall = entry.outcome.status === 'denied' && (startedAt ?? 0) > entry.closedAt + STRAGGLERS_MS;
      return isLaterCall ? Infinity : 2;
    };
    return this.of(session)
      .filter((request) => request.call?.key === key && rankOf(request) < Infinity)
      .toSorted((a, b) => rankOf(a) - rankOf(b))[0];
  }

  private confirm(id: string, outcome: Outcome): void {
    if ('delivery' in outcome && outcome.delivery === 'sent') {
      this.hub.requests.conclude(id, { ...outcome, delivery: 'confirmed' });
    }
  }

  private giveUpOn(request: Request, ended: Ended): void {
    const { origin, call } = request;
    if (call && steeringOf(origin.agent)?.wasCutShort?.(request)) this.hearFate(sessionKey(origin), call.key, 'ran');
    if (this.unsettled.has(request.id)) this.settle(request, ended);
  }

  private settle(request: Request, ended: Ended = 'turn'): void {
    const { id } = request;
    const outcomeNow = (): Outcome | undefined => {
      const entry = this.hub.requests.get(id);
      return entry?.state === 'closed' ? entry.outcome : undefined;
    };
    const last = outcomeNow();
    if (ended === 'turn' && last && 'delivery' in last && last.delivery === 'sent') {
      // A tool that is never heard of did not run, which is what a no asks for.
      if (last.status === 'denied' || last.status === 'dismissed') this.confirm(id, last);
      else this.hub.requests.conclude(id, { ...last, delivery: 'failed', note: NOT_TAKEN });
    }
    this.audit(request, outcomeNow());
    this.lastCalls.get(id)?.();
    this.lastCalls.delete(id);
    this.unsettled.delete(id);
    this.shelf.remove(id);
  }

  private audit({ id, origin, body }: Request, outcome: Outcome | undefined): void {
    if (outcome && body.kind === 'approval') logDecision(this.hub.paths, { id, source: origin, body }, outcome);
  }
}

function inDialog(kind: Request['body']['kind'], fate: 'ran' | 'refused'): Outcome {
  const surface = 'dialog';
  if (kind === 'question')
    return fate === 'ran' ? { status: 'answered', answers: [], surface } : { status: 'dismissed', surface };
  return fate === 'ran' ? { status: 'approved', scope: 'once', surface } : { status: 'denied', surface };
}
