import { steeringOf } from '../agents/steering';
import type { Dispatcher } from '../attention/dispatcher';
import type { Cancel } from '../clock';
import type { Overrides, Source } from '../requests/origin';
import type { RequestDraft } from '../requests/request';
import { sessionKey } from '../sessions/transitions';
import type { HubContext } from './context';
import type { Result } from './protocol';
import type { Seats } from './seats';

/** The prompt for a call follows its gate at once. */
const REMEMBER_MS = 30_000;
const LOOK_EVERY_MS = 1000;
/** By then the `prompt` hook, which starts together with the one that reports the wait, has had its say. */
const WAIT_FOR_REQUEST_MS = 3000;

/** Decides what becomes of an agent's own prompt before its hook asks anyone. */
export class Prompts {
  /** By session: the calls that the user has just approved at the gate, with the time. */
  private readonly approved = new Map<string, Map<string, number>>();
  /** The sessions whose latest prompt needs no waiting ping. */
  private readonly covered = new Set<string>();
  /** By session for a waiting ping, and by request for a held prompt. */
  private readonly timers = new Map<string, Cancel>();
  private disposed = false;

  constructor(
    private readonly hub: Pick<HubContext, 'clock' | 'requests' | 'sessions' | 'settings'>,
    private readonly seats: Pick<Seats, 'take'>,
    private readonly presence: Pick<Dispatcher, 'isAway'>,
  ) {
    hub.requests.opened.add(({ request }) => this.watchDesk(request.id));
    hub.requests.closed.add(({ request: { id, origin, call }, outcome, closedAt }) => {
      const session = sessionKey(origin);
      this.cancel(id);
      if (call?.dialog && 'surface' in outcome) this.covered.add(session);
      if (!call || call.dialog || outcome.status !== 'approved') return;
      this.approved.set(session, (this.approved.get(session) ?? new Map()).set(call.key, closedAt));
    });
    hub.sessions.left.add(({ key }) => this.forget(key));
    for (const { request } of hub.requests.listOpen()) this.watchDesk(request.id);
  }

  async offer(draft: RequestDraft): Promise<Result<'offer'>> {
    const { source, overrides, call } = draft;
    const session = sessionKey(source);
    const approvedAt = this.approved.get(session)?.get(call?.key ?? '');
    this.spend(session, call?.key ?? '');
    this.covered.delete(session);
    if (approvedAt !== undefined && this.hub.clock.now() - approvedAt < REMEMBER_MS) {
      this.covered.add(session);
      return { next: 'approve', why: 'the user has just approved this call at the gate' };
    }
    if (call?.dialog === 'racing') return { next: 'ask', why: 'its dialog is on screen' };
    if (await this.seats.take(draft)) return { next: 'leave', why: 'the hub mirrors the dialog once it shows' };
    if (!this.hub.settings.read(overrides).get('NTFY_TOPIC')) return { next: 'leave', why: 'no phone is paired' };
    return (await this.presence.isAway(this.hub.sessions.originOf(source), overrides))
      ? { next: 'ask', why: 'the user is away' }
      : { next: 'leave', why: 'the user is at the desk, where waiting would hide the dialog' };
  }

  /** Whether the news of a wait is put off, to be reported only if no request comes to say the same. */
  postponeWaiting(source: Source, overrides: Overrides, report: () => void): boolean {
    if (steeringOf(source.agent)?.dialog !== 'held' || !this.hub.settings.read(overrides).get('APPROVALS'))
      return false;
    const session = sessionKey(source);
    this.after(session, WAIT_FOR_REQUEST_MS, () => this.covered.delete(session) || report());
    return true;
  }

  /** An approval is for one call. Once that has been prompted for or has run, it answers no other. */
  spend(session: string, key: string): void {
    this.approved.get(session)?.delete(key);
  }

  /** The session has moved on. */
  forget(session: string): void {
    this.cancel(session);
    this.covered.delete(session);
    this.approved.delete(session);
  }

  dispose(): void {
    this.disposed = true;
    for (const cancel of this.timers.values()) cancel();
  }

  /** A held prompt hides the agent's dialog, so it gives way as soon as the user is back. */
  private watchDesk(id: string): void {
    const entry = this.hub.requests.get(id);
    if (entry?.state !== 'open' || entry.request.call?.dialog !== 'held' || this.disposed) return;
    this.after(id, LOOK_EVERY_MS, async () => {
      const isAway = await this.presence.isAway(entry.request.origin, entry.overrides).catch(() => true);
      if (isAway || this.disposed) this.watchDesk(id);
      else this.hub.requests.withdraw(id, "you are at the desk, so the agent's own dialog asks");
    });
  }

  private after(name: string, ms: number, work: () => unknown): void {
    this.cancel(name);
    this.timers.set(name, this.hub.clock.at(this.hub.clock.now() + ms, work));
  }

  private cancel(name: string): void {
    this.timers.get(name)?.();
    this.timers.delete(name);
  }
}
