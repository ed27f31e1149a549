import * as z from 'zod/mini';
import type { Cancel } from '../clock';
import type { HubContext } from '../hub/context';
import type { Shelf } from '../hub/store';
import { Overrides } from '../requests/origin';
import { Ping } from '../requests/ping';

const HeldPing = z.object({
  ping: Ping,
  overrides: Overrides,
  /** It tells a session's state, so the session's next event outdates it. */
  ofTurn: z.boolean(),
  background: z.array(z.string()),
  desk: z.enum(['undecided', 'spared', 'shown']),
  stage: z.discriminatedUnion('name', [
    /** Its turn left work running, and the agent may take it up again. */
    z.object({ name: z.literal('settling'), until: z.number() }),
    /** It waits to be seen, or for the user to leave. */
    z.object({ name: z.literal('watching') }),
    /** It is on its way to the phone, and is sent again at `until` if it is still here. */
    z.object({ name: z.literal('sending'), until: z.number(), attempts: z.int() }),
  ]),
});
export type HeldPing = z.infer<typeof HeldPing>;

/** The pings that have not run their course. The next hub resumes them. */
export class HeldPings {
  private readonly byId: Map<string, HeldPing>;
  private readonly shelf: Shelf<HeldPing>;
  private cancelTimer: Cancel | undefined;
  private disposed = false;

  /** `onDue` is called when an `until` has come. */
  constructor(
    private readonly hub: Pick<HubContext, 'openShelf' | 'clock' | 'log' | 'changed'>,
    private readonly onDue: () => void,
  ) {
    this.shelf = hub.openShelf('pings', HeldPing);
    this.byId = new Map([...this.shelf.load()].toSorted(([, a], [, b]) => a.ping.createdAt - b.ping.createdAt));
    this.setTimer();
  }

  has(id: string): boolean {
    return this.byId.has(id);
  }

  /** Oldest first. */
  list(): HeldPing[] {
    return [...this.byId.values()];
  }

  /** A full disk must not stop a ping, so it is held in memory even if it cannot be saved. */
  put(held: HeldPing): void {
    if (this.disposed) return;
    this.byId.set(held.ping.id, held);
    this.shelf.trySave(held.ping.id, held);
    this.setTimer();
  }

  /** `fate` completes "a ping …" in the log. */
  release({ ping }: HeldPing, fate: string): void {
    if (this.disposed || !this.byId.delete(ping.id)) return;
    this.shelf.remove(ping.id);
    this.hub.log(`a ping ${fate}`, { id: ping.id, event: ping.event, project: ping.origin.project });
    this.setTimer();
    this.hub.changed();
  }

  dispose(): void {
    this.disposed = true;
    this.cancelTimer?.();
  }

  private setTimer(): void {
    this.cancelTimer?.();
    const next = Math.min(...this.list().map(({ stage }) => ('until' in stage ? stage.until : Infinity)));
    this.cancelTimer = next === Infinity ? undefined : this.hub.clock.at(next, this.onDue);
  }
}
