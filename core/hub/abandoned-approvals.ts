import { messageOf } from '../errors';
import { logUnlessLogged } from '../logs/approvals-history';
import { ASKER_GONE } from './askers';
import type { HubContext } from './context';

/** A hook writes its own line in approvals.log, but some agents kill it with no warning. Only the hub sees that. */
export function logAbandonedApprovals({ requests, paths, log }: Pick<HubContext, 'requests' | 'paths' | 'log'>): void {
  requests.closed.add(({ outcome }, { id, origin, body, call }) => {
    if (call?.dialog) return;
    if (body.kind !== 'approval' || outcome.status !== 'withdrawn' || outcome.reason !== ASKER_GONE) return;
    try {
      logUnlessLogged(paths, { id, source: origin, body }, outcome);
    } catch (error) {
      log('could not read the audit log', { cause: messageOf(error) });
    }
  });
}
