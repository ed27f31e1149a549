// The words that every surface uses for a request, its origin and its outcome.
import { headline } from '../text';
import type { Origin } from './origin';
import type { Outcome, Receipt, Surface } from './outcome';
import type { Request } from './request';

const PLACES: Record<Surface, string> = {
  editor: 'in the editor',
  terminal: 'in the terminal',
  banner: 'from a desktop banner',
  page: 'on the answer page',
  phone: 'from the phone',
  grant: 'earlier, for this session',
  dialog: "in the agent's own dialog",
};

const DELIVERIES = { sent: ', sent to the agent', confirmed: ', and the agent took it', failed: ', but not delivered' };

/** "Approved from the phone". */
export function describeOutcome(outcome: Outcome): string {
  // After a "Yes" in its dialog an agent says nothing until the command ends, so this may have decided nothing.
  if ((outcome.status === 'approved' || outcome.status === 'denied') && outcome.delivery === 'sent') {
    const answer = outcome.status === 'approved' ? 'Approve' : 'Deny';
    return `${answer} sent ${PLACES[outcome.surface]}: it counts only if the agent was still asking`;
  }
  const decision = describeDecision(outcome);
  if (!('surface' in outcome)) return decision;
  const delivery = outcome.delivery ? DELIVERIES[outcome.delivery] : '';
  return `${decision}${delivery}${outcome.note ? `: ${outcome.note}` : ''}`;
}

function describeDecision(outcome: Outcome): string {
  switch (outcome.status) {
    case 'answered':
      return `Answered ${PLACES[outcome.surface]}`;
    case 'dismissed':
      return `Dismissed ${PLACES[outcome.surface]}`;
    case 'approved':
      return `Approved ${outcome.scope === 'session' ? 'for this session ' : ''}${PLACES[outcome.surface]}`;
    case 'denied':
      return `Denied ${PLACES[outcome.surface]}`;
    case 'expired':
      return 'Expired with no answer';
    case 'withdrawn':
      return `Withdrawn: ${outcome.reason}`;
  }
}

/** What to tell someone whose answer did not count. */
export function describeRefusal(receipt: Exclude<Receipt, { result: 'accepted' }>): string {
  switch (receipt.result) {
    case 'late':
      return `${'surface' in receipt.outcome ? 'Already answered' : 'Too late'}. ${describeOutcome(receipt.outcome)}.`;
    case 'refused':
      return receipt.problem;
    case 'unknown':
      return 'That request is no longer open.';
  }
}

/** "Claude Code · shop (main)". */
export function describeOrigin({ agentName, project, branch }: Origin): string {
  return headline(`${agentName} · ${project}${branch ? ` (${branch})` : ''}`, 120);
}

/** The origin, with the title that tells sessions in one project apart. */
export function describeSession(origin: Origin): string {
  return `${describeOrigin(origin)}${origin.sessionTitle ? ` · ${headline(origin.sessionTitle, 50)}` : ''}`;
}

/** One line for lists. It may be cut, so it never stands beside an Approve button. */
export function summarize({ body }: Request, length: number): string {
  return headline(body.kind === 'approval' ? body.command : (body.questions[0]?.question ?? ''), length);
}
