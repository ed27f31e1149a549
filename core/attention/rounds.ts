import type { Cancel } from '../clock';
import { messageOf } from '../errors';
import type { HubContext } from '../hub/context';
import type { Origin } from '../requests/origin';
import type { Lookout, View } from './lookout';

export interface Reviewed {
  watched(): Origin[];
  review(view: View): void;
}

const ROUND_EVERY_MS = 3000;

/** Looks around and reviews the alerts, one round at a time, and only while some alert depends on it. */
export class Rounds {
  private latest: Promise<void> = Promise.resolve();
  private isQueued = false;
  private cancelNext: Cancel | undefined;
  private disposed = false;

  constructor(
    private readonly hub: Pick<HubContext, 'clock' | 'log'>,
    private readonly lookout: Lookout,
    private readonly alerts: Reviewed[],
  ) {}

  /** Resolves when a round that began after this call has ended. */
  soon(): Promise<void> {
    if (!this.isQueued) this.latest = this.latest.then(() => this.run());
    this.isQueued = true;
    return this.latest;
  }

  after(ms: number): void {
    this.cancelNext?.();
    if (this.watched().length > 0)
      this.cancelNext = this.hub.clock.at(this.hub.clock.now() + ms, () => void this.soon());
  }

  dispose(): void {
    this.disposed = true;
    this.cancelNext?.();
  }

  private async run(): Promise<void> {
    this.isQueued = false;
    const origins = this.watched();
    if (origins.length > 0) {
      const view = await this.lookout.look(origins).catch((error: unknown) => this.noSign(origins, error));
      for (const alerts of this.disposed ? [] : this.alerts) this.review(alerts, view);
    }
    this.after(ROUND_EVERY_MS);
  }

  /** Each round waits for the last, so one that failed would end them all. */
  private review(alerts: Reviewed, view: View): void {
    try {
      alerts.review(view);
    } catch (error) {
      this.hub.log('could not review the alerts', { cause: messageOf(error) });
    }
  }

  private watched(): Origin[] {
    return this.disposed ? [] : this.alerts.flatMap((alerts) => alerts.watched());
  }

  private noSign(origins: Origin[], error: unknown): View {
    this.hub.log('could not look for the user, who counts as away', { cause: messageOf(error) });
    return { signs: { locked: false, inputs: [] }, spots: new Map(origins.map((origin) => [origin, undefined])) };
  }
}
