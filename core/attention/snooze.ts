import * as z from 'zod/mini';
import type { Cancel } from '../clock';
import type { HubContext } from '../hub/context';
import type { Shelf } from '../hub/store';

/** Quiet time for pings. It outlives the hub. */
export class Snooze {
  private readonly shelf: Shelf<number>;
  private endsAt = 0;
  private cancelWake: Cancel | undefined;

  constructor(private readonly hub: Pick<HubContext, 'openShelf' | 'clock' | 'changed'>) {
    this.shelf = hub.openShelf('snooze', z.number());
    this.track(this.shelf.load().get('until') ?? 0);
  }

  get until(): number | undefined {
    return this.endsAt > this.hub.clock.now() ? this.endsAt : undefined;
  }

  /** A time in the past ends the snooze. */
  set(until: number): void {
    this.shelf.save('until', until);
    this.track(until);
    this.hub.changed();
  }

  dispose(): void {
    this.cancelWake?.();
  }

  private track(until: number): void {
    this.dispose();
    this.endsAt = until;
    if (this.until) this.cancelWake = this.hub.clock.at(until, this.hub.changed);
  }
}
