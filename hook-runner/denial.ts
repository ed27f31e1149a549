import type { Ruling } from '../core/logs/approvals-log';
import { describeOutcome } from '../core/requests/wording';
import { describeDuration, shorten } from '../core/text';

const NO_DETOUR =
  'Do not retry it, and do not try to get the same result another way. Go on with what does not depend on it, or tell the user what you need.';
/** The reply must fit in a pipe's buffer, since it is written in one go. */
const LONGEST_QUOTE = 4000;

/** What the model is told: who denied, why, and not to go round it. `risk` completes "it …". */
export function denial(ruling: Ruling, risk: string, seconds: number): string {
  return `TaskBell stopped this, and it did not run: it ${shorten(risk, LONGEST_QUOTE)}. ${cause(ruling, seconds)} ${NO_DETOUR}`;
}

function cause(ruling: Ruling, seconds: number): string {
  switch (ruling.status) {
    case 'denied': {
      const reason = ruling.reason?.trim();
      const denied = describeOutcome({ ...ruling, delivery: undefined }).replace('Denied', 'The user denied it');
      return reason ? `${denied}, saying: "${shorten(reason, LONGEST_QUOTE)}".` : `${denied}.`;
    }
    case 'expired':
      return `The user did not answer within ${describeDuration(seconds * 1000)}, which counts as a deny.`;
    case 'blocked':
      return shorten(ruling.reason, LONGEST_QUOTE);
    default:
      return `The user has not approved it. ${describeOutcome(ruling)}.`;
  }
}
