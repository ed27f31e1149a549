import { channelOf } from '../agents/channels';
import type { Cancel } from '../clock';
import { messageOf } from '../errors';
import { isFollowUp } from '../requests/follow-up';
import type { Request, RequestDraft } from '../requests/request';
import type { SessionEvent } from '../sessions/session';
import { sessionKey } from '../sessions/transitions';
import type { Askers } from './askers';
import type { HubContext } from './context';
import type { ClosedEntry } from './request-book';

const BEGIN_WITHIN_MS = 20_000;

interface Sent {
  request: Request;
  instruction: string;
  cancelDeadline: Cancel;
}

/** The finished turns that take a reply. Each takes one, and only until its session moves on. */
export class FollowUps {
  /** By session: the instruction that is on its way. */
  private readonly sent = new Map<string, Sent>();
  private readonly stopListening: Cancel;

  constructor(
    private readonly hub: Pick<HubContext, 'clock' | 'log' | 'machine' | 'requests' | 'sessions' | 'settings'>,
    private readonly askers: Pick<Askers, 'attach'>,
  ) {
    hub.requests.closed.add((entry) => this.deliver(entry));
    hub.sessions.left.add(({ key }) => {
      this.withdraw('its session has ended', key);
      this.fail(key, 'the session has ended');
    });
    this.stopListening = hub.settings.changed.add(() => this.isOn || this.withdraw('FOLLOW_UPS is off'));
    if (!this.isOn) this.withdraw('FOLLOW_UPS is off');
    for (const { request } of hub.requests.listOpen()) this.adopt(request);
    for (const entry of hub.requests.listClosed()) this.expectTurn(entry);
  }

  /** Both hooks of a turn's end offer the same follow-up, in either order. */
  offer(draft: RequestDraft): void {
    const { requests, sessions, clock } = this.hub;
    const { source, body } = draft;
    if (requests.get(draft.id) || body.kind !== 'question' || !this.isOn) return;
    const began = sessions.get(sessionKey(source))?.turnStartedAt;
    const followUp = { tookMs: began === undefined ? undefined : clock.now() - began };
    this.withdraw('its session has moved on', sessionKey(source));
    this.adopt(requests.open({ ...draft, body: { ...body, followUp } }, sessions.originOf(source)).request);
  }

  /** Returns the event as it should count: a turn that our instruction began is no sign of a person at the desk. */
  hear(session: string, event: SessionEvent, offered: string | undefined): SessionEvent {
    if (event.type === 'started' || event.type === 'waiting') return event;
    this.withdraw('its session has moved on', session, offered);
    const sent = this.sent.get(session);
    if (!sent || event.type !== 'prompted') return event;
    // A wake-up wraps the instruction in the agent's own words, and a long prompt is cut on its way here.
    const words = (text: string): string => text.replace(/&\w+;|[^\p{L}\p{N}]/gu, '');
    if (words(event.prompt).includes(words(sent.instruction).slice(0, 100))) {
      this.conclude(session, { delivery: 'confirmed' });
      return { ...event, byPerson: false };
    }
    if (channelOf(sent.request.origin.agent)) this.fail(session, 'the session began another turn first');
    return event;
  }

  dispose(): void {
    this.stopListening();
    for (const { cancelDeadline } of this.sent.values()) cancelDeadline();
    this.sent.clear();
  }

  private get isOn(): boolean {
    const settings = this.hub.settings.read();
    return settings.get('FOLLOW_UPS') && settings.get('APPROVALS') !== false;
  }

  /** Where no hook waits for the reply, the hub does. */
  private adopt(request: Request): void {
    if (isFollowUp(request) && channelOf(request.origin.agent)) this.askers.attach(request.id, this);
  }

  private withdraw(reason: string, session?: string, spared?: string): void {
    for (const { request } of this.hub.requests.listOpen()) {
      const isMeant = session === undefined || sessionKey(request.origin) === session;
      if (isFollowUp(request) && isMeant && request.id !== spared) this.hub.requests.withdraw(request.id, reason);
    }
  }

  private deliver(entry: ClosedEntry): void {
    const { id, origin } = entry.request;
    const channel = isFollowUp(entry.request) ? channelOf(origin.agent) : undefined;
    const sent = this.expectTurn(entry);
    if (!channel) return;
    this.hub.requests.collect(id);
    if (!sent) return;
    const session = sessionKey(origin);
    channel.queue(origin, sent.instruction, this.hub.machine).then(
      // It may have been given up while the program ran.
      () => this.hasFailed(id) && this.takeBack(sent),
      (error: unknown) => this.sent.get(session) === sent && this.fail(session, messageOf(error)),
    );
  }

  private expectTurn({ request, outcome, closedAt }: ClosedEntry): Sent | undefined {
    if (!isFollowUp(request) || outcome.status !== 'answered' || outcome.delivery !== 'sent') return undefined;
    const session = sessionKey(request.origin);
    this.fail(session, 'a newer reply took its place');
    const cancelDeadline = this.hub.clock.at(closedAt + BEGIN_WITHIN_MS, () =>
      this.fail(session, 'the agent began no turn'),
    );
    const sent = { request, instruction: outcome.answers[0]?.[0] ?? '', cancelDeadline };
    this.sent.set(session, sent);
    return sent;
  }

  private hasFailed(id: string): boolean {
    const entry = this.hub.requests.get(id);
    return entry?.state === 'closed' && 'delivery' in entry.outcome && entry.outcome.delivery === 'failed';
  }

  private fail(session: string, note: string): void {
    const sent = this.sent.get(session);
    this.conclude(session, { delivery: 'failed', note });
    if (sent) this.takeBack(sent);
  }

  private takeBack({ request: { id, origin }, instruction }: Sent): void {
    channelOf(origin.agent)
      ?.unqueue(origin, instruction, this.hub.machine)
      .then((wasThere) => wasThere && this.hub.log('took a follow-up back', { id }))
      .catch((error: unknown) => this.hub.log('could not take a follow-up back', { id, cause: messageOf(error) }));
  }

  private conclude(session: string, how: { delivery: 'confirmed' | 'failed'; note?: string }): void {
    const sent = this.sent.get(session);
    const entry = sent && this.hub.requests.get(sent.request.id);
    sent?.cancelDeadline();
    this.sent.delete(session);
    if (entry?.state === 'closed' && 'surface' in entry.outcome) {
      this.hub.requests.conclude(entry.request.id, { ...entry.outcome, ...how });
    }
  }
}
