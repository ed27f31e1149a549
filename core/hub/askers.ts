import type { Cancel, Clock } from '../clock';
import { UserError } from '../errors';
import type { Outcome } from '../requests/outcome';
import type { RequestBook } from './request-book';

/** How long the asker of a resumed or dropped request has to find this hub. */
export const RETURN_WITHIN_MS = 10_000;
export const ASKER_GONE = 'the agent stopped waiting';

interface Asker {
  peer: object;
  tell?: (outcome: Outcome) => void;
}

/** Who waits for each open request. A request that nobody waits for is withdrawn. */
export class Askers {
  private readonly byRequest = new Map<string, Asker>();
  private readonly expected = new Map<string, Cancel>();

  constructor(
    private readonly requests: RequestBook,
    private readonly clock: Clock,
  ) {
    requests.closed.add(({ request, outcome }) => {
      this.byRequest.get(request.id)?.tell?.(outcome);
      this.byRequest.delete(request.id);
    });
    for (const { request } of requests.listOpen()) this.expect(request.id);
  }

  /** Withdraws the request unless an asker attaches to it in time. */
  expect(id: string): void {
    this.expected.get(id)?.();
    const cancel = this.clock.at(this.clock.now() + RETURN_WITHIN_MS, () => {
      this.expected.delete(id);
      if (!this.byRequest.has(id)) this.requests.withdraw(id, ASKER_GONE);
    });
    this.expected.set(id, cancel);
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
    for (const cancel of this.expected.values()) cancel();
  }
}
