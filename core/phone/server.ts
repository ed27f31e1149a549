import type { Clock } from '../clock';
import type { Card } from './cards/card';
import { sealCard } from './cards/sealed';
import { describeLow, isLow } from './ntfy/allowance';
import { type Allowance, NtfyClient, type NtfyEvent } from './ntfy/client';
import { failureOf, type NtfyFailure, pauseAfter } from './ntfy/failure';
import { publishMindingSize } from './ntfy/size-limit';
import type { Access, Route } from './route';

/** Remembers, across hubs, whether the user has heard that this server's quota is low. */
export interface LowWarning {
  given: boolean;
}

const RECOUNT_AFTER_MS = 10 * 60 * 1000;
const COUNT_WITHIN_MS = 3000;

/** One server under one login: what all its topics share, which is the connection, the rate limit and the quota. */
export class Server {
  readonly client: NtfyClient;
  /** Why the last message was not taken. */
  failure: NtfyFailure | undefined;
  private throttledUntil = 0;
  private allowance: Allowance | undefined;
  private count: { done: Promise<void>; at: number; sentSince: number } | undefined;

  constructor(
    access: Access,
    private readonly clock: Clock,
    private readonly warning: LowWarning,
  ) {
    this.client = new NtfyClient(access);
  }

  get isLow(): boolean {
    return this.allowance !== undefined && isLow(this.allowance);
  }

  /** Resolves only if the server took the card. */
  async publish(card: Card, route: Route): Promise<NtfyEvent> {
    if (this.failure && this.isThrottled()) throw this.failure;
    try {
      const stored = await publishMindingSize(this.client, await sealCard(card, route, this.clock.now()), route);
      this.failure = undefined;
      if (this.count) this.count.sentSince++;
      if (this.allowance) this.allowance.left--;
      return stored;
    } catch (error) {
      this.failure = failureOf(route, error);
      if (this.failure.kind === 'throttled') this.throttledUntil = this.clock.now() + pauseAfter(this.failure, 0);
      if (this.failure.kind === 'quota') this.count = undefined;
      throw this.failure;
    }
  }

  /** Whether a ping or a receipt may go. The first that may not is replaced by a warning. */
  async hasSpare(route: Route): Promise<boolean> {
    await this.recount();
    if (!this.isLow) return true;
    if (!this.warning.given && (this.allowance?.left ?? 0) > 0) {
      this.warning.given = true;
      const card: Card = {
        channel: 'main',
        loud: true,
        title: 'Pings are paused',
        message: describeLow(route),
        buttons: [],
      };
      await this.publish(card, route).catch(() => {
        this.warning.given = false;
      });
    }
    return false;
  }

  dispose(): void {
    this.client.dispose();
  }

  private isThrottled(): boolean {
    return this.clock.now() < this.throttledUntil;
  }

  /** Taps and other machines draw on the same quota, so it is counted more often as it shrinks. */
  private async recount(): Promise<void> {
    const { count, allowance } = this;
    const trustedFor = allowance ? Math.max(1, Math.min(20, allowance.left / 8)) : Infinity;
    const isFresh = count && count.sentSince < trustedFor && this.clock.now() - count.at < RECOUNT_AFTER_MS;
    if (isFresh || this.isThrottled()) return count?.done;
    const done = this.client
      .allowance(COUNT_WITHIN_MS)
      .catch(() => undefined)
      .then((counted) => {
        this.allowance = counted;
        if (counted && !isLow(counted) && this.warning.given) this.warning.given = false;
      });
    this.count = { done, at: this.clock.now(), sentSince: 0 };
    return done;
  }
}
