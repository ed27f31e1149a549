import * as z from 'zod/mini';
import { hexDigest } from '../digest';
import type { HubContext } from '../hub/context';
import type { Shelf } from '../hub/store';
import type { Access } from './route';
import { type LowWarning, Server } from './server';

/** One Server for each address and login in use. */
export class Servers {
  private readonly byAccess = new Map<string, Server>();
  private readonly shelf: Shelf<true>;
  private readonly warned: Set<string>;

  constructor(private readonly hub: Pick<HubContext, 'clock' | 'openShelf'>) {
    this.shelf = hub.openShelf('phone-warnings', z.literal(true));
    this.warned = new Set(this.shelf.load().keys());
  }

  find(access: Access): Server | undefined {
    return this.byAccess.get(keyOf(access));
  }

  /** A server that is not in use holds no socket and no timer. */
  for(access: Access): Server {
    const server =
      this.find(access) ?? new Server(access, this.hub.clock, this.warningFor(hexDigest(access.server, 16)));
    this.byAccess.set(keyOf(access), server);
    return server;
  }

  dispose(): void {
    for (const server of this.byAccess.values()) server.dispose();
  }

  private warningFor(name: string): LowWarning {
    const { shelf, warned } = this;
    return {
      get given() {
        return warned.has(name);
      },
      set given(given) {
        if (given) shelf.trySave(name, true);
        else shelf.remove(name);
        warned[given ? 'add' : 'delete'](name);
      },
    };
  }
}

function keyOf({ server, token, proxy, caFile }: Access): string {
  return JSON.stringify([server, token, proxy, caFile]);
}
