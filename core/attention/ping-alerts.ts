import type { HubContext } from '../hub/context';
import { pickVariables } from '../machine';
import type { Phone, PingDelivery } from '../phone/phone';
import type { Origin, Overrides } from '../requests/origin';
import type { Delivery, Ping } from '../requests/ping';
import { sessionKey } from '../sessions/transitions';
import { PHONE_KEYS } from '../settings/keys';
import type { Settings } from '../settings/settings';
import type { Desk } from './desk';
import { escalate, rulesOf, type Verdict } from './escalation';
import { type HeldPing, HeldPings } from './held-pings';
import type { View } from './lookout';
import type { Snooze } from './snooze';
import { wordPing } from './wording';

/** The pause after each push that fails. The last failure is final. */
const RETRY_AFTER_MS = [15_000, 60_000, 300_000, 900_000];
/** Longer than the phone takes to give up, so that only a push that died with its hub is sent twice. */
const IN_FLIGHT_MS = 120_000;
/** With this many held, they go to the phone although the user is present. */
const MOST_HELD = 200;

/** Takes each ping to the desk, and to the phone unless the user sees it first. */
export class PingAlerts {
  private readonly held: HeldPings;
  /** What has been tried for a ping, for the caller that waits to hear. */
  private readonly attempts = new WeakMap<Ping, Promise<Delivery>[]>();
  /** Pings that went to the phone before anyone looked around, and that the next round may owe a banner. */
  private unshown: HeldPing[] = [];

  constructor(
    private readonly hub: Pick<HubContext, 'openShelf' | 'clock' | 'log' | 'changed' | 'settings'>,
    private readonly desk: Desk,
    private readonly snooze: Snooze,
    private readonly phone: Pick<Phone, 'sendPings'>,
    private readonly requestReview: () => void,
  ) {
    this.held = new HeldPings(hub, () => this.takeUpDue());
    for (const held of this.held.list()) {
      // The last hub may have stopped in the middle of this push.
      if (held.stage.name === 'sending') this.held.put({ ...held, stage: { ...held.stage, until: 0 } });
    }
  }

  /** Why a ping of this event is not wanted now, if it is not. */
  whyQuiet(event: string, settings: Settings): string | undefined {
    if (!settings.get('PINGS')) return 'PINGS is off';
    if (!settings.event(event).enabled) return `${event} pings are switched off`;
    return this.snooze.until ? 'pings are snoozed' : undefined;
  }

  /** With `toPhone` it does not wait for a look around. An id that is held already is a caller trying again. */
  add(held: HeldPing, toPhone: boolean): void {
    if (this.held.has(held.ping.id)) return;
    this.attempts.set(held.ping, []);
    if (!toPhone) return this.held.put(held);
    this.send([held]);
    this.unshown.push(held);
  }

  attemptsFor(ping: Ping): Promise<Delivery>[] {
    return this.attempts.get(ping) ?? [];
  }

  list(): HeldPing[] {
    return this.held.list();
  }

  /** Returns how many of the session's pings were dropped. */
  drop(origin: Origin, why: string, which: (held: HeldPing) => boolean): number {
    const dropped = this.of(origin).filter(which);
    for (const held of dropped) {
      this.desk.withdraw(held.ping.id);
      this.held.release(held, `was dropped: ${why}`);
    }
    return dropped.length;
  }

  /** The session is over, so no new turn will come. */
  stopSettling(origin: Origin): void {
    for (const held of this.of(origin)) {
      if (held.stage.name === 'settling') this.held.put({ ...held, stage: { name: 'settling', until: 0 } });
    }
  }

  /** Those whose next step depends on where the user is. */
  watched(): Origin[] {
    return [...this.watching(), ...this.unshown].map(({ ping }) => ping.origin);
  }

  review(view: View): void {
    const settingsFor = this.settingsReader();
    const isInView = ({ ping }: HeldPing): boolean => view.spots.has(ping.origin);
    for (const held of this.unshown.filter(isInView)) this.reviewAtDesk(held, settingsFor(held.overrides), view);
    this.unshown = this.unshown.filter((held) => !isInView(held));

    const leaving: HeldPing[] = [];
    const watching = this.watching().filter(isInView);
    for (const before of watching) {
      const settings = settingsFor(before.overrides);
      if (this.releaseIfQuiet(before, settings)) continue;
      const due = this.reviewAtDesk(before, settings, view);
      const held: HeldPing = { ...before, desk: due.desk || before.desk === 'shown' ? 'shown' : 'spared' };
      // With no phone, a ping that has been shown has nothing left to wait for.
      const isSpent = due.desk && !settings.get('NTFY_TOPIC');
      if (due.seen) this.held.release(held, 'was dropped: the user has seen it');
      else if (due.phone || isSpent || watching.length >= MOST_HELD) leaving.push(held);
      else if (held.desk !== before.desk) this.held.put(held);
    }
    this.send(leaving);
  }

  dispose(): void {
    this.held.dispose();
  }

  private reviewAtDesk(held: HeldPing, settings: Settings, { signs, spots }: View): Verdict {
    const { ping, desk } = held;
    const spot = showsInTerminal(ping) ? spots.get(ping.origin) : undefined;
    const due = escalate(
      { kind: 'ping', createdAt: ping.createdAt, desk, spot },
      signs,
      rulesOf(settings),
      this.hub.clock.now(),
    );
    if (due.seen) this.desk.withdraw(ping.id);
    else if (due.desk) {
      const onSeen = (): void => this.held.release(held, 'was dropped: its banner was clicked');
      const words = wordPing(ping, settings, held.background);
      this.attemptsFor(ping).push(...this.desk.showPing(ping, words, settings, due.place, onSeen));
    } else if (desk === 'undecided') this.hub.log('no banner: the user is looking at the agent', { id: ping.id });
    return due;
  }

  private watching(): HeldPing[] {
    return this.list().filter(({ stage }) => stage.name === 'watching');
  }

  private takeUpDue(): void {
    const now = this.hub.clock.now();
    const settingsFor = this.settingsReader();
    const due = this.list()
      .filter(({ stage }) => 'until' in stage && stage.until <= now)
      .filter((held) => !this.releaseIfQuiet(held, settingsFor(held.overrides)));
    for (const held of due) {
      if (held.stage.name === 'settling') this.held.put({ ...held, stage: { name: 'watching' } });
    }
    this.send(due.filter(({ stage }) => stage.name === 'sending'));
    this.requestReview();
  }

  /** Pings for the same topic go together, and the phone makes one digest of them. */
  private send(pings: HeldPing[]): void {
    const groups = new Map<string, HeldPing[]>();
    for (const held of pings) {
      const key = JSON.stringify(pickVariables(held.overrides, PHONE_KEYS));
      groups.set(key, [...(groups.get(key) ?? []), held]);
    }
    const settingsFor = this.settingsReader();
    for (const group of groups.values()) {
      const worded = group.map(({ ping, overrides, background }) => ({
        ping,
        ...wordPing(ping, settingsFor(overrides), background),
      }));
      const sent = this.phone.sendPings(worded, group[0]?.overrides ?? {});
      for (const held of group) this.attemptsFor(held.ping).push(this.follow(held, sent));
    }
  }

  private async follow(held: HeldPing, sent: Promise<PingDelivery>): Promise<Delivery> {
    const attempts = held.stage.name === 'sending' ? held.stage.attempts + 1 : 1;
    const sendAgainIn = (ms: number): void =>
      this.held.put({ ...held, stage: { name: 'sending', until: this.hub.clock.now() + ms, attempts } });
    sendAgainIn(IN_FLIGHT_MS);
    const { retry, ...delivery } = await sent;
    const pause = retry ? RETRY_AFTER_MS[attempts - 1] : undefined;
    if (pause === undefined) this.held.release(held, `left for the phone: ${delivery.result} (${delivery.detail})`);
    else if (this.held.has(held.ping.id)) {
      sendAgainIn(pause);
      this.hub.log('a ping will be sent again', { id: held.ping.id, cause: delivery.detail });
    }
    return delivery;
  }

  private releaseIfQuiet(held: HeldPing, settings: Settings): boolean {
    const why = this.whyQuiet(held.ping.event, settings);
    if (why) this.held.release(held, `was dropped: ${why}`);
    return why !== undefined;
  }

  private of(origin: Origin): HeldPing[] {
    return this.list().filter(({ ping }) => sessionKey(ping.origin) === sessionKey(origin));
  }

  /** Reads the config once for all pings with the same overrides. */
  private settingsReader(): (overrides: Overrides) => Settings {
    const read = new Map<string, Settings>();
    return (overrides) => {
      const key = JSON.stringify(overrides);
      const settings = read.get(key) ?? this.hub.settings.read(overrides);
      read.set(key, settings);
      return settings;
    };
  }
}

/** The end of a turn or command can be seen in its terminal. What `taskbell notify` says is shown nowhere else. */
function showsInTerminal({ origin, tookMs }: Ping): boolean {
  return origin.agent !== 'cli' || tookMs !== undefined;
}
