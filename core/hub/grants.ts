import * as z from 'zod/mini';
import { hexDigest } from '../digest';
import { Listeners } from '../listeners';
import type { Origin } from '../requests/origin';
import type { RequestBody } from '../requests/request';
import { sessionKey } from '../sessions/transitions';
import type { RequestBook } from './request-book';
import type { SessionList } from './session-list';
import { Grant } from './snapshot';
import type { OpenShelf, Shelf } from './store';

/** The grant shows the abridged command; the digest stands for the whole one, its folder and its session. */
const StoredGrant = z.object({ grant: Grant, digest: z.string() });
type StoredGrant = z.infer<typeof StoredGrant>;

/** The commands approved with "This session". */
export class Grants {
  readonly changed = new Listeners();
  private readonly shelf: Shelf<StoredGrant>;
  private readonly byDigest: Map<string, StoredGrant>;

  constructor(openShelf: OpenShelf, requests: RequestBook, sessions: SessionList) {
    this.shelf = openShelf('grants', StoredGrant);
    this.byDigest = this.shelf.load();
    this.revokeWhere((grant) => !sessions.get(sessionKey(grant.origin)));
    sessions.left.add((session) => this.revokeWhere((grant) => sessionKey(grant.origin) === session.key));
    requests.revised.add(({ request, outcome }) => {
      // The answer that made the grant lost to the agent's own dialog.
      if ('surface' in outcome && outcome.surface === 'dialog') this.revokeWhere((grant) => grant.id === request.id);
    });
    requests.closed.add(({ request: { id, origin, body }, outcome, closedAt }, whole) => {
      if (outcome.status !== 'approved' || outcome.scope !== 'session' || body.kind !== 'approval') return;
      const digest = digestOf(origin, whole.body);
      const stored = { digest, grant: { id, origin, command: body.command, grantedAt: closedAt } };
      this.byDigest.set(digest, stored);
      this.shelf.trySave(digest, stored);
      this.changed.emit();
    });
  }

  covers(origin: Origin, body: RequestBody): boolean {
    return body.kind === 'approval' && this.byDigest.size > 0 && this.byDigest.has(digestOf(origin, body));
  }

  list(): Grant[] {
    return [...this.byDigest.values()].map(({ grant }) => grant);
  }

  revokeWhere(matches: (grant: Grant) => boolean): boolean {
    const revoked = [...this.byDigest.values()].filter(({ grant }) => matches(grant));
    for (const { digest } of revoked) {
      this.byDigest.delete(digest);
      this.shelf.remove(digest);
    }
    if (revoked.length > 0) this.changed.emit();
    return revoked.length > 0;
  }
}

function digestOf(origin: Origin, body: RequestBody): string {
  return hexDigest(JSON.stringify([sessionKey(origin), origin.cwd, body]));
}
