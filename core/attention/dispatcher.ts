import type { Cancel } from '../clock';
import type { Workplace } from '../desktop/workplace';
import type { HubContext } from '../hub/context';
import type { OpenEntry } from '../hub/request-book';
import type { DeskPage } from '../page/desk-page';
import type { Phone } from '../phone/phone';
import { isFollowUp } from '../requests/follow-up';
import type { Origin, Overrides } from '../requests/origin';
import type { Delivery, Ping } from '../requests/ping';
import type { Session, SessionEvent } from '../sessions/session';
import { isMidTurn, sessionKey } from '../sessions/transitions';
import { Desk } from './desk';
import { escalate, rulesOf } from './escalation';
import type { HeldPing } from './held-pings';
import { Lookout } from './lookout';
import { PingAlerts } from './ping-alerts';
import { RequestAlerts } from './request-alerts';
import { Rounds } from './rounds';
import type { Snooze } from './snooze';
import { pingOf, type TurnEnd, TurnEnds } from './turn-ends';
import { wordPing } from './wording';

const SETTLE_MS = 120_000;
/** How long a script waits to hear how its ping fared. */
const TELL_WITHIN_MS = 3000;
/** A new hub gives the editor's windows this long to connect and say whether the user is there. */
const RESUME_AFTER_MS = 1000;

/** Decides which surface shows each request and ping, and when. */
export class Dispatcher {
  private readonly lookout: Lookout;
  private readonly desk: Desk;
  private readonly requests: RequestAlerts;
  private readonly pings: PingAlerts;
  private readonly rounds: Rounds;
  private readonly turnEnds = new TurnEnds();
  private readonly subscriptions: Cancel[];

  constructor(
    private readonly hub: HubContext & { page: DeskPage },
    private readonly phone: Phone,
    private readonly workplace: Workplace,
    snooze: Snooze,
  ) {
    const review = (): void => void this.rounds.soon();
    this.lookout = new Lookout(hub, workplace);
    this.desk = new Desk(hub, workplace);
    this.requests = new RequestAlerts(hub, this.desk, workplace, phone);
    this.pings = new PingAlerts(hub, this.desk, snooze, phone, review);
    this.rounds = new Rounds(hub, this.lookout, [this.requests, this.pings]);
    this.subscriptions = [
      hub.requests.opened.add((entry) => this.admit(entry)),
      hub.requests.closed.add(({ request }) => this.requests.remove(request.id)),
      hub.sessions.left.add((session, how) => this.mourn(session, how)),
      hub.windows.changed.add(review),
    ];
    this.resume();
  }

  /** Says at once, for the hook's log, what was done about the event or why nothing was. */
  report(session: Session | undefined, event: SessionEvent, overrides: Overrides): string {
    if (!session || event.type === 'ended') return 'ended the session';
    const { origin } = session;
    this.workplace.note(origin);
    switch (event.type) {
      case 'started':
        return 'noted the session';
      case 'prompted':
        return this.notePrompt(session, event.byPerson && !event.headless);
      case 'interrupted':
        this.pings.drop(origin, 'the user interrupted the turn', ({ ofTurn }) => ofTurn);
        return 'no ping: the user interrupted the turn';
      default:
        return this.noteTurnEnd(session, event, overrides);
    }
  }

  /** With `immediate`, it resolves once every surface has been tried; otherwise with what is known in a moment. */
  async ping(ping: Ping, overrides: Overrides, immediate: boolean): Promise<Delivery[]> {
    this.workplace.note(ping.origin);
    if (immediate) {
      const settings = this.hub.settings.read(overrides);
      const words = wordPing(ping, settings);
      const pushed = this.phone.sendPings([{ ping, ...words }], overrides);
      return Promise.all([pushed, ...this.desk.showPing(ping, words, settings, 'everywhere', () => undefined)]);
    }
    const { did, isTaken } = this.take({ ping, overrides, ofTurn: false, background: [] });
    if (!isTaken) return [{ surface: 'phone', result: 'skipped', detail: did }];
    const known = await this.deliveriesOf(ping);
    const isHeld = this.pings.list().some((held) => held.ping.id === ping.id && held.stage.name === 'watching');
    const detail = isHeld ? 'it goes to the phone if you leave without seeing it' : 'it is still on its way';
    return known.some(({ surface }) => surface === 'phone')
      ? known
      : [{ surface: 'phone', result: 'held', detail }, ...known];
  }

  async isAway(origin: Origin, overrides: Overrides): Promise<boolean> {
    this.workplace.note(origin);
    const { signs } = await this.lookout.look([origin]);
    const now = this.hub.clock.now();
    const rules = rulesOf(this.hub.settings.read(overrides));
    return escalate({ kind: 'request', createdAt: now, desk: 'undecided' }, signs, rules, now).place === 'away';
  }

  holdsPings(): boolean {
    return this.pings.list().length > 0;
  }

  dispose(): void {
    for (const cancel of this.subscriptions) cancel();
    for (const part of [this.rounds, this.pings, this.requests, this.desk, this.lookout]) part.dispose();
  }

  private resume(): void {
    const open = this.hub.requests.listWaiting();
    const known = [
      ...this.hub.sessions.list(),
      ...this.pings.list().map(({ ping }) => ping),
      ...open.map(({ request }) => request),
    ];
    for (const { origin } of known) this.workplace.note(origin);
    for (const entry of open) this.requests.add(entry, this.hub.settings.read(entry.overrides), false);
    this.rounds.after(RESUME_AFTER_MS);
  }

  private admit(entry: OpenEntry): void {
    // Its turn's ping speaks for it.
    if (isFollowUp(entry.request)) return;
    const { origin } = entry.request;
    const settings = this.hub.settings.read(entry.overrides);
    this.workplace.note(origin);
    this.requests.add(entry, settings, this.lookout.isSurelyAway(origin, rulesOf(settings).phoneDelayMs));
    this.pings.drop(origin, 'a request says the same', saysWaiting);
    void this.rounds.soon();
  }

  private notePrompt({ origin, key }: Session, byPerson: boolean): string {
    this.turnEnds.forget(key);
    if (!byPerson) {
      this.pings.drop(origin, 'the agent went on', (held) => held.stage.name === 'settling' || saysWaiting(held));
      return 'noted a turn that no person began';
    }
    this.lookout.notePrompt(origin);
    this.desk.withdrawPingsOf(key);
    const dropped = this.pings.drop(origin, 'the user sent a new prompt', () => true);
    return `noted a prompt, so the user is present${dropped > 0 ? ' and has seen the held ping' : ''}`;
  }

  private noteTurnEnd(session: Session, event: TurnEnd, overrides: Overrides): string {
    const isAsking = this.hub.requests.listWaiting().some(({ request }) => sessionKey(request.origin) === session.key);
    const why = this.turnEnds.whyNoPing(session, event, isAsking);
    if (why) return `no ping: ${why}`;
    const followUp = this.hub.requests
      .listOpen()
      .find(({ request }) => isFollowUp(request) && sessionKey(request.origin) === session.key)?.request.id;
    const ping = { ...pingOf(session, event, session.heardAt), ...(followUp && { followUp }) };
    const background = event.type === 'finished' ? event.background : [];
    const { did, isTaken } = this.take({ ping, overrides, ofTurn: true, background });
    // An unseen result gives way only to a newer result that the user will hear of.
    const isReplaced = (held: HeldPing): boolean => isTaken && held.ofTurn && event.type !== 'waiting';
    this.pings.drop(
      session.origin,
      'its session has moved on',
      (held) => held.ping !== ping && (saysWaiting(held) || isReplaced(held)),
    );
    return did;
  }

  private mourn(session: Session, how: 'ended' | 'died' | 'silent'): void {
    const { origin, key } = session;
    this.turnEnds.forget(key);
    this.pings.drop(origin, 'its session is over', saysWaiting);
    this.pings.stopSettling(origin);
    if (how !== 'died' || !isMidTurn(session)) return;
    const ping = pingOf(
      session,
      { type: 'failed', message: 'Its process ended in the middle of a turn.' },
      this.hub.clock.now(),
    );
    const { did } = this.take({ ping, overrides: {}, ofTurn: true, background: [] });
    this.hub.log(`an agent died: ${did}`, { project: origin.project });
  }

  private take(content: Omit<HeldPing, 'desk' | 'stage'>): { did: string; isTaken: boolean } {
    const { ping, overrides, background } = content;
    const settings = this.hub.settings.read(overrides);
    const quiet = this.pings.whyQuiet(ping.event, settings);
    if (quiet) return { did: `no ping: ${quiet}`, isTaken: false };
    const name = `the ${ping.event} ping ${ping.id}`;
    if (background.length > 0) {
      this.pings.add(
        { ...content, desk: 'undecided', stage: { name: 'settling', until: ping.createdAt + SETTLE_MS } },
        false,
      );
      return { did: `held ${name} for two minutes, because background work still runs`, isTaken: true };
    }
    // The round begins only after this call has returned.
    void this.rounds.soon();
    const { phoneDelayMs } = rulesOf(settings);
    if (phoneDelayMs > 0 && !this.lookout.isSurelyAway(ping.origin, phoneDelayMs)) {
      this.pings.add({ ...content, desk: 'undecided', stage: { name: 'watching' } }, false);
      return {
        did: `took ${name}: the desk gets it unless the user is looking, the phone once they are away`,
        isTaken: true,
      };
    }
    this.pings.add({ ...content, desk: 'undecided', stage: { name: 'watching' } }, true);
    const why = phoneDelayMs === 0 ? 'PHONE_DELAY is 0' : 'there is no sign of a person';
    const did = settings.get('NTFY_TOPIC')
      ? `sent ${name} to the phone: ${why}`
      : `gave ${name} to the desk alone: no phone is paired`;
    return { did, isTaken: true };
  }

  private async deliveriesOf(ping: Ping): Promise<Delivery[]> {
    const known: Delivery[] = [];
    await new Promise<void>((resolve) => {
      const cancel = this.hub.clock.at(this.hub.clock.now() + TELL_WITHIN_MS, resolve);
      void this.rounds
        .soon()
        .then(() => Promise.all(this.pings.attemptsFor(ping).map(async (attempt) => known.push(await attempt))))
        .then(cancel)
        .then(resolve);
    });
    return [...known];
  }
}

function saysWaiting({ ping, ofTurn }: HeldPing): boolean {
  return ofTurn && ping.event === 'waiting';
}
