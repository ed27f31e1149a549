import * as z from 'zod/mini';
import type { Shelf } from '../hub/store';
import type { NtfyEvent } from './ntfy/client';

/** Every reply from before `floor` has been dealt with, and so have the later ones in `handled`, by id with their time. */
export const SavedCursor = z.object({ floor: z.number(), handled: z.array(z.tuple([z.string(), z.number()])) });
export type SavedCursor = z.infer<typeof SavedCursor>;

/** Which replies on one topic need no second look. An id alone would not do: a replay is not in order. */
export class Cursor {
  private floor: number;
  private readonly handled: Map<string, number>;
  private isSaveDue = false;

  constructor(
    private readonly shelf: Shelf<SavedCursor>,
    private readonly address: string,
    saved: SavedCursor | undefined,
  ) {
    this.floor = saved?.floor ?? 0;
    this.handled = new Map(saved?.handled);
  }

  isNew({ id, time }: NtfyEvent): boolean {
    return time >= this.floor && !this.handled.has(id);
  }

  /** Call it only once what the reply did is saved. */
  pass({ id, time }: NtfyEvent, completeUntil: number): void {
    this.handled.set(id, time);
    this.floor = Math.max(this.floor, completeUntil);
    if (this.isSaveDue) return;
    this.isSaveDue = true;
    // Once for a whole burst.
    queueMicrotask(() => this.save());
  }

  private save(): void {
    this.isSaveDue = false;
    for (const [id, time] of this.handled) {
      if (time < this.floor) this.handled.delete(id);
    }
    this.shelf.trySave(this.address, { floor: this.floor, handled: [...this.handled] });
  }
}
