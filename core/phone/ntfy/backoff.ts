import type { Cancel, Clock } from '../../clock';
import { type NtfyFailure, pauseAfter } from './failure';

/** However much new work comes, tries stay this far apart. */
const SHORTEST_HURRIED_MS = 5000;

/** The growing pause between tries of one thing. */
export class Backoff {
  /** Why the last try failed, until one succeeds. */
  failure: NtfyFailure | undefined;
  private failures = 0;
  private failedAt = 0;
  private pause: { until: number; cancel: Cancel } | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly retry: () => void,
  ) {}

  get isPaused(): boolean {
    return this.pause !== undefined;
  }

  fail(failure: NtfyFailure): void {
    if (failure.kind !== this.failure?.kind && this.failure) this.failures = 0;
    this.failure = failure;
    this.failedAt = this.clock.now();
    this.pauseUntil(this.failedAt + pauseAfter(failure, this.failures++));
  }

  /** A new request deserves a try of its own: the cause may have been cured. A server's "slow down" still holds. */
  hurry(): void {
    if (!this.pause || this.failure?.kind === 'throttled') return;
    this.pauseUntil(Math.min(this.pause.until, this.failedAt + SHORTEST_HURRIED_MS));
  }

  reset(): void {
    this.pause?.cancel();
    this.pause = undefined;
    this.failure = undefined;
    this.failures = 0;
  }

  private pauseUntil(until: number): void {
    this.pause?.cancel();
    const cancel = this.clock.at(until, () => {
      this.pause = undefined;
      this.retry();
    });
    this.pause = { until, cancel };
  }
}
