import { isDeepStrictEqual } from 'node:util';
import type { Cancel } from '../clock';
import type { PhoneStatus } from '../hub/snapshot';
import type { Overrides } from '../requests/origin';
import type { Delivery } from '../requests/ping';
import { pingCard, type WordedPing } from './cards/notices';
import { Links } from './links';
import { describeLow } from './ntfy/allowance';
import { failureOf } from './ntfy/failure';
import { type PhoneHub, Pushes } from './pushes';
import { hostOf, type Routing, routingOf } from './route';
import { Servers } from './servers';

export interface PingDelivery extends Delivery {
  /** Whether the same pings may get through a little later. */
  retry: boolean;
}

/** The status lists every open push, so it is not drawn up anew for each card of a burst. */
const ANNOUNCE_AFTER_MS = 50;

/** The hub's part that talks to the phone, through ntfy. With no topic set, it opens no connection. */
export class Phone {
  private readonly servers: Servers;
  private readonly links: Links;
  private readonly pushes: Pushes;
  private readonly listening: Cancel[];
  private saved: Routing;
  private announced: PhoneStatus | undefined;
  private announcing: NodeJS.Timeout | undefined;
  private disposed = false;

  constructor(private readonly hub: PhoneHub) {
    this.saved = routingOf(hub.settings.read());
    this.servers = new Servers(hub);
    this.links = new Links(hub, this.servers, () => this.announce());
    this.pushes = new Pushes(hub, this.links, this.servers, this.saved);
    this.listening = [
      hub.requests.closed.add((entry) => this.pushes.close(entry)),
      hub.requests.revised.add((entry) => this.pushes.close(entry)),
      hub.settings.changed.add(() => this.followSettings(true)),
    ];
  }

  /** Puts an open request on the phone, and sees it through to its outcome. A second call does nothing. */
  push(requestId: string): void {
    const entry = this.hub.requests.get(requestId);
    if (entry?.state !== 'open') return;
    this.followSettings(false);
    this.pushes.add(entry);
    this.announce();
  }

  /** Sends one message, which for several pings is a digest. It never rejects. */
  async sendPings(pings: WordedPing[], overrides: Overrides): Promise<PingDelivery> {
    const delivery = (result: Delivery['result'], detail: string, retry: boolean = false): PingDelivery => {
      this.announce();
      return { surface: 'phone', result, detail, retry };
    };
    const routing = routingOf(this.hub.settings.read(overrides));
    if (routing.state !== 'ready') return delivery(routing.state === 'off' ? 'skipped' : 'failed', routing.detail);
    if (pings.length === 0) return delivery('skipped', 'There is nothing to send.');
    const { route } = routing;
    const server = this.servers.for(route);
    try {
      if (!(await server.hasSpare(route))) return delivery('skipped', describeLow(route));
      // A reply names one card, so a ping that takes one is never part of a digest.
      const plain = pings.filter(({ ping }) => this.hub.requests.get(ping.followUp ?? '')?.state !== 'open');
      for (const { ping } of pings) this.push(ping.followUp ?? '');
      if (plain.length === 0) return delivery('held', 'it is on its way, as a card that takes a reply');
      await server.publish(pingCard(plain, route), route);
      return delivery('sent', hostOf(route));
    } catch (error) {
      const { kind, message } = failureOf(route, error);
      return delivery('failed', message, kind === 'outage' || kind === 'throttled');
    }
  }

  status(): PhoneStatus {
    return { ...this.health(), pushes: this.pushes.states() };
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.announcing);
    for (const cancel of this.listening) cancel();
    for (const part of [this.pushes, this.links, this.servers]) part.dispose();
  }

  private health(): Omit<PhoneStatus, 'pushes'> {
    if (this.saved.state !== 'ready') return this.saved;
    const { route } = this.saved;
    const link = this.links.find(route);
    const server = this.servers.find(route);
    const trouble = link?.trouble ?? server?.failure?.message;
    if (trouble) return { state: 'failed', detail: trouble };
    const state = link ? (link.isOpen ? 'connected' : 'connecting') : 'idle';
    return { state, detail: server?.isLow ? describeLow(route) : hostOf(route) };
  }

  /** A change that leaves the saved route as it is may still matter to a request with overrides. */
  private followSettings(fileChanged: boolean): void {
    const saved = routingOf(this.hub.settings.read());
    if (!fileChanged && isDeepStrictEqual(saved, this.saved)) return;
    this.saved = saved;
    this.pushes.reroute(saved);
    this.announce();
  }

  /** Once for a burst of events, and only for a real change: a retry alone must not keep an idle hub alive. */
  private announce(): void {
    if (this.disposed) return;
    this.announcing ??= setTimeout(() => {
      this.announcing = undefined;
      const before = this.announced;
      const now = this.status();
      this.announced = now;
      if (now.state === 'failed' && now.detail !== before?.detail) this.hub.log('phone failed', { cause: now.detail });
      if (!isDeepStrictEqual(now, before)) this.hub.changed();
    }, ANNOUNCE_AFTER_MS);
  }
}
