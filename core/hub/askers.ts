import type { Cancel, Clock } from '../clock';
import { UserError } from '../errors';
import type { Outcome } from '../requests/outcome';
import type { RequestBook } from './request-book';

/** How long the askers of resumed requests have to find this hub. */
export const RETURN_WITHIN_MS = 10_000;
export const ASKER_GONE = 'the agent stopped waiting';

interface Asker {
  peer: object;
  tell?: (outcome: Outcome) => void;
}

/** Who waits for each open request. A request that nobody waits for is withdrawn. */
export class Askers {
  private readonly byRequest = new Map<string, Asker>();
  private readonly cancelRollCall: Cancel | undefined;

  constructor(
    private readonly requests: RequestBook,
    clock: Clock,
  ) {
    requests.closed.add(({ request, outcome }) => {
      this.byRequest.get(request.id)?.tell?.(outcome);
      this.byRequest.delete(request.id);
    });
    const resumed = requests.listOpen().map(({ request }) => request.id);
    if (resumed.length === 0) return;
    this.cancelRollCall = clock.at(clock.now() + RETURN_WITHIN_MS, () => {
      for (const id of resumed) {
        if (!this.byRequest.has(id)) requests.withdraw(id, ASKER_GONE);
      }
    });
  }

  attach(id: string, peer: object): void {
    if (this.requests.get(id)?.state === 'open') this.byRequest.set(id, { peer });
  }

  outcomeOf(id: string, peer: object): Promise<Outcome> {
    const entry = this.requests.get(id);
    if (!entry) throw new UserError('The hub has no such request. Ask again.');
    if (entry.state === 'closed') return Promise.resolve(entry.outcome);
    // Another client would take the asker's place, and leave it waiting for ever.
    if (this.byRequest.get(id)?.peer !== peer) throw new UserError('Only its asker can wait for a request.');
    return new Promise((tell) => this.byRequest.set(id, { peer, tell }));
  }

  leave(peer: object): void {
    for (const [id, asker] of this.byRequest) {
      if (asker.peer === peer) this.requests.withdraw(id, ASKER_GONE);
    }
  }

  dispose(): void {
    this.cancelRollCall?.();
  }
}
