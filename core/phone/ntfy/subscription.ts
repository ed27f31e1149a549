import type { Cancel, Clock } from '../../clock';
import { Backoff } from './backoff';
import type { NtfyClient, NtfyEvent } from './client';
import { failureOf, type NtfyFailure } from './failure';

export interface Subscriber {
  /** A message may come more than once. */
  onMessage(message: NtfyEvent): void;
  /** It has opened, or failed. */
  onChange(): void;
}

const OPEN_WITHIN_MS = 10_000;
/** The server sends a keepalive every 45 seconds. */
const LONGEST_SILENCE_MS = 100_000;
const ECHO_WITHIN_MS = 5000;
/** ntfy.sh writes its cache up to 1.5 seconds late, so the replay on connecting can lack the newest messages. */
const CATCH_UP_AFTER_MS = 3000;
const OVERLAP_SECONDS = 10;

/** One stream of events that misses none: it starts with the server's whole cache, and reconnects where it left off. */
export class Subscription {
  isOpen = false;
  /** How many events have come. */
  heard = 0;
  /** Every message from before this second, by the server's clock, has been handed over. */
  completeUntil = 0;
  private skewSeconds = 0;
  private openedAt = 0;
  private isCaughtUp = false;
  private attempt = new AbortController();
  private cancelWatchdog: Cancel | undefined;
  private cancelCatchUp: Cancel | undefined;
  private readonly reconnecting: Backoff;
  private readonly catchingUp: Backoff;

  constructor(
    private readonly client: NtfyClient,
    private readonly topics: string,
    private readonly clock: Clock,
    private readonly subscriber: Subscriber,
  ) {
    this.reconnecting = new Backoff(clock, () => this.connect());
    this.catchingUp = new Backoff(clock, () => this.catchUp());
    this.connect();
  }

  get failure(): NtfyFailure | undefined {
    return this.isOpen ? undefined : this.reconnecting.failure;
  }

  /** A time of this machine, in the server's seconds. */
  serverTime(ms: number): number {
    return Math.floor(ms / 1000 + this.skewSeconds);
  }

  hurry(): void {
    this.reconnecting.hurry();
  }

  /** All that is published comes back on the stream, so a dead one shows long before a keepalive is missed. */
  expectEcho(heardBefore: number): void {
    if (this.isOpen && this.heard === heardBefore) this.watch(ECHO_WITHIN_MS);
  }

  dispose(): void {
    this.hangUp();
    this.reconnecting.reset();
  }

  private connect(): void {
    this.attempt = new AbortController();
    const { signal } = this.attempt;
    const lose = (cause: unknown): void => (signal.aborted ? undefined : this.lose(cause));
    this.watch(OPEN_WITHIN_MS);
    this.client
      .subscribe(
        this.topics,
        String(this.completeUntil || 'all'),
        signal,
        (event) => signal.aborted || this.hear(event),
      )
      .then(() => lose('it closed the stream'), lose);
  }

  private hear(event: NtfyEvent): void {
    this.heard++;
    this.watch(LONGEST_SILENCE_MS);
    if (event.event === 'open') {
      this.isOpen = true;
      this.openedAt = event.time;
      this.skewSeconds = event.time - this.clock.now() / 1000;
      this.cancelCatchUp?.();
      this.cancelCatchUp = this.clock.at(this.clock.now() + CATCH_UP_AFTER_MS, () => this.catchUp());
      this.subscriber.onChange();
    }
    if (event.event === 'message') this.subscriber.onMessage(event);
    if (this.isCaughtUp) this.completeUntil = Math.max(this.completeUntil, event.time - OVERLAP_SECONDS);
  }

  private catchUp(): void {
    const { signal } = this.attempt;
    const onEvent = (event: NtfyEvent): void => {
      if (!signal.aborted && event.event === 'message') this.subscriber.onMessage(event);
    };
    this.client.poll(this.topics, String(this.openedAt - OVERLAP_SECONDS), onEvent).then(
      () => {
        if (signal.aborted) return;
        this.isCaughtUp = true;
        // Only now, so that a stream that drops as soon as it opens is still tried less and less often.
        this.reconnecting.reset();
      },
      (cause: unknown) => signal.aborted || this.catchingUp.fail(failureOf(this.client.access, cause)),
    );
  }

  private watch(withinMs: number): void {
    this.cancelWatchdog?.();
    this.cancelWatchdog = this.clock.at(this.clock.now() + withinMs, () => this.lose('no answer in time'));
  }

  private lose(cause: unknown): void {
    this.hangUp();
    this.reconnecting.fail(failureOf(this.client.access, cause));
    this.subscriber.onChange();
  }

  private hangUp(): void {
    this.isOpen = false;
    this.isCaughtUp = false;
    this.attempt.abort();
    this.cancelWatchdog?.();
    this.cancelCatchUp?.();
    this.catchingUp.reset();
  }
}
