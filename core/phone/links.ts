import type { HubContext } from '../hub/context';
import type { Shelf } from '../hub/store';
import { Cursor, SavedCursor } from './cursor';
import { Link } from './link';
import { addressOf, type Route } from './route';
import type { Servers } from './servers';

/** One Link for each server and topic that has cards. In normal use there is one. */
export class Links {
  private readonly byAddress = new Map<string, Link>();
  private readonly shelf: Shelf<SavedCursor>;
  private readonly cursors = new Map<string, Cursor>();

  constructor(
    private readonly hub: Pick<HubContext, 'clock' | 'log' | 'openShelf'>,
    private readonly servers: Servers,
    private readonly onChange: () => void,
  ) {
    this.shelf = hub.openShelf('phone-cursors', SavedCursor);
    for (const [address, saved] of this.shelf.load()) this.cursors.set(address, new Cursor(this.shelf, address, saved));
  }

  find(route: Route): Link | undefined {
    return this.byAddress.get(addressOf(route));
  }

  open(route: Route): Link {
    const address = addressOf(route);
    const cursor = this.cursors.get(address) ?? new Cursor(this.shelf, address, undefined);
    const link =
      this.byAddress.get(address) ?? new Link(route, this.servers.for(route), cursor, this.hub, this.onChange);
    this.cursors.set(address, cursor);
    this.byAddress.set(address, link);
    return link;
  }

  /** Closes the links without cards, and forgets the cursors of all but these addresses. */
  prune(remembered: Set<string | undefined>): void {
    for (const [address, link] of this.byAddress) {
      if (!link.isEmpty) continue;
      link.dispose();
      this.byAddress.delete(address);
    }
    for (const address of this.cursors.keys()) {
      if (remembered.has(address)) continue;
      this.cursors.delete(address);
      this.shelf.remove(address);
    }
  }

  dispose(): void {
    for (const link of this.byAddress.values()) link.dispose();
  }
}
