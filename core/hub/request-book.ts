import * as z from 'zod/mini';
import type { Cancel, Clock } from '../clock';
import { messageOf, UserError } from '../errors';
import { Listeners } from '../listeners';
import { answerProblem, outcomeOf } from '../requests/answers';
import { isFollowUp } from '../requests/follow-up';
import { bodyProblem, LIMITS } from '../requests/limits';
import { type Origin, Overrides } from '../requests/origin';
import { type Answer, ClosedRequest, type Outcome, type Receipt, type Surface } from '../requests/outcome';
import { Request, type RequestDraft } from '../requests/request';
import { shorten } from '../text';
import type { OpenShelf, Shelf } from './store';

/** What only the hub knows of a request. The nonce proves that a reply came from its card. */
const ticket = { nonce: z.string(), overrides: Overrides, immediate: z.boolean() };
const OpenEntry = z.object({ state: z.literal('open'), request: Request, ...ticket });
const ClosedEntry = z.extend(ClosedRequest, { state: z.literal('closed'), collected: z.boolean(), ...ticket });
const Entry = z.discriminatedUnion('state', [OpenEntry, ClosedEntry]);
export type OpenEntry = z.infer<typeof OpenEntry>;
export type ClosedEntry = z.infer<typeof ClosedEntry>;
export type Entry = z.infer<typeof Entry>;

/** Closed requests are remembered so that a late answer can be told so. */
const REMEMBERED = 200;
/** An asker that has not fetched its outcome by then is gone. */
const UNCOLLECTED_MS = 24 * 3600 * 1000;
const ABRIDGED_COMMAND = 4000;

/** Every request and its one outcome. Each change is saved before a listener hears of it. */
export class RequestBook {
  readonly opened = new Listeners<[OpenEntry]>();
  /** The second argument is the request in full. */
  readonly closed = new Listeners<[ClosedEntry, Request]>();
  /** The agent has shown what became of an outcome. */
  readonly revised = new Listeners<[ClosedEntry]>();
  /** Both maps are in order of time. */
  private readonly openById = new Map<string, OpenEntry>();
  private readonly closedById = new Map<string, ClosedEntry>();
  private readonly expiries = new Map<string, Cancel>();
  private readonly shelf: Shelf<Entry>;

  constructor(
    openShelf: OpenShelf,
    private readonly clock: Clock,
    private readonly newNonce: () => string,
  ) {
    this.shelf = openShelf('requests', Entry);
    const timeOf = (entry: Entry): number => (entry.state === 'open' ? entry.request.createdAt : entry.closedAt);
    for (const entry of [...this.shelf.load().values()].toSorted((a, b) => timeOf(a) - timeOf(b))) {
      if (entry.state === 'open') this.track(entry);
      else this.closedById.set(entry.request.id, entry);
    }
  }

  get(id: string): Entry | undefined {
    return this.openById.get(id) ?? this.closedById.get(id);
  }

  /** Oldest first. */
  listOpen(): OpenEntry[] {
    return [...this.openById.values()];
  }

  /** Those that hold an agent up, which a follow-up does not. */
  listWaiting(): OpenEntry[] {
    return this.listOpen().filter(({ request }) => !isFollowUp(request));
  }

  /** Newest first. */
  listClosed(): ClosedEntry[] {
    return [...this.closedById.values()].toReversed();
  }

  /** An id that is known already is an asker coming back. With `settled`, the request is never shown. */
  open(draft: RequestDraft, origin: Origin, settled?: Outcome): Entry {
    const known = this.get(draft.id);
    if (known) return known;
    const problem = bodyProblem(draft.body);
    if (problem) throw new UserError(problem);
    const { id, body, expiresAt, overrides, call, immediate = false } = draft;
    const request: Request = { id, origin, body, createdAt: this.clock.now(), expiresAt, ...(call && { call }) };
    const entry: OpenEntry = { state: 'open', request, nonce: this.newNonce(), overrides, immediate };
    if (settled) return this.close(entry, settled);
    if (this.openById.size >= LIMITS.openRequests) {
      throw new UserError(
        `${LIMITS.openRequests} requests are open, which is the limit. Answer or withdraw some first.`,
      );
    }
    this.shelf.save(id, entry);
    this.track(entry);
    this.opened.emit(entry);
    return entry;
  }

  /** The first valid answer wins. */
  answer(id: string, answer: Answer, surface: Surface): Receipt {
    const entry = this.get(id);
    if (!entry) return { result: 'unknown' };
    if (entry.state === 'closed') return { result: 'late', outcome: entry.outcome };
    // After a sleep, an answer can come before the timer does.
    if (this.clock.now() >= entry.request.expiresAt) {
      return { result: 'late', outcome: this.close(entry, { status: 'expired' }).outcome };
    }
    const problem = answerProblem(entry.request, answer);
    if (problem) return { result: 'refused', problem };
    try {
      this.close(entry, outcomeOf(entry.request, answer, surface));
    } catch (error) {
      return { result: 'refused', problem: messageOf(error) };
    }
    return { result: 'accepted' };
  }

  withdraw(id: string, reason: string): void {
    const entry = this.openById.get(id);
    if (entry) this.close(entry, { status: 'withdrawn', reason });
  }

  /** Records what the agent did with its own dialog, or with an answer that was sent. It has the last word. */
  conclude(id: string, outcome: Outcome): void {
    const entry = this.get(id);
    if (entry?.state === 'open') this.close(entry, outcome, 'trySave');
    if (entry?.state !== 'closed') return;
    const revised = { ...entry, outcome };
    this.closedById.set(id, revised);
    this.shelf.trySave(id, revised);
    this.revised.emit(revised);
  }

  collect(id: string): void {
    const entry = this.closedById.get(id);
    if (!entry || entry.collected) return;
    entry.collected = true;
    this.shelf.trySave(id, entry);
  }

  dispose(): void {
    for (const cancel of this.expiries.values()) cancel();
  }

  private track(entry: OpenEntry): void {
    const { id, expiresAt } = entry.request;
    this.openById.set(id, entry);
    this.expiries.set(
      id,
      this.clock.at(expiresAt, () => this.close(entry, { status: 'expired' })),
    );
  }

  private close(entry: OpenEntry, outcome: Outcome, how: 'save' | 'trySave' = 'save'): ClosedEntry {
    const { id } = entry.request;
    const closed: ClosedEntry = {
      ...entry,
      state: 'closed',
      request: abridge(entry.request),
      outcome,
      closedAt: this.clock.now(),
      collected: outcome.status === 'withdrawn',
    };
    try {
      this.shelf.save(id, closed);
    } catch (error) {
      // A person's answer counts only once it is saved. After any other outcome, the next hub must not find it open.
      if ('surface' in outcome && how === 'save') throw error;
      this.shelf.remove(id);
    }
    this.expiries.get(id)?.();
    this.expiries.delete(id);
    this.openById.delete(id);
    this.closedById.set(id, closed);
    this.forgetOldest();
    this.closed.emit(closed, entry.request);
    return closed;
  }

  private forgetOldest(): void {
    let surplus = this.closedById.size - REMEMBERED;
    for (const [id, entry] of this.closedById) {
      if (surplus-- <= 0) return;
      if (!entry.collected && this.clock.now() - entry.closedAt < UNCOLLECTED_MS) continue;
      this.closedById.delete(id);
      this.shelf.remove(id);
    }
  }
}

/** Most finished turns get no reply, and that is no news to any surface. */
export function isUnansweredFollowUp(entry: Entry): boolean {
  return entry.state === 'closed' && isFollowUp(entry.request) && entry.outcome.status !== 'answered';
}

function abridge(request: Request): Request {
  const { body } = request;
  return {
    ...request,
    body:
      body.kind === 'approval'
        ? {
            ...body,
            command: shorten(body.command, ABRIDGED_COMMAND),
            ...(body.subject && { subject: { ...body.subject, content: '' } }),
          }
        : { ...body, context: undefined },
  };
}
