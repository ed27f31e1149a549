import type { Outcome } from '../requests/outcome';
import type { RequestDraft } from '../requests/request';
import type { Askers } from './askers';
import type { HubContext } from './context';
import type { Grants } from './grants';

/** Opens a request for its asker, or attaches the asker to it again. With no asker, one is on its way. */
export type Admit = (draft: RequestDraft, asker?: object) => void;

const GRANTED: Outcome = { status: 'approved', scope: 'once', surface: 'grant' };

export function admission(
  { requests, sessions }: Pick<HubContext, 'requests' | 'sessions'>,
  askers: Askers,
  grants: Grants,
): Admit {
  return (draft, asker) => {
    const origin = sessions.originOf(draft.body.kind === 'question' ? sessions.adopt(draft.source) : draft.source);
    const { request } = requests.open(draft, origin, grants.covers(origin, draft.body) ? GRANTED : undefined);
    if (asker) askers.attach(draft.id, asker);
    else askers.expect(draft.id);
    sessions.noteAsking(request);
  };
}
