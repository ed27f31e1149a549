import type { Paths } from '../paths';
import type { Source } from '../requests/origin';
import type { Outcome } from '../requests/outcome';
import type { ApprovalBody } from '../requests/request';
import { maskCommand, maskReason, maskText } from '../secrets/mask';
import { describeCheckout } from '../sessions/checkout';
import { shorten } from '../text';
import type { Decision } from './approvals-history';
import { appendLog } from './log-file';

/** How a gated command ended. */
export type Ruling = Outcome | { status: 'blocked'; reason: string };

/** One huge command must not rotate the whole trail away. */
const LOGGED_TEXT = 16_000;

export interface Gated {
  id: string;
  source: Source;
  body: ApprovalBody;
}

export function logDecision(paths: Paths, { id, source, body }: Gated, ruling: Ruling): void {
  const masked = (text: string): string => shorten(maskText(text), LOGGED_TEXT);
  const line: Omit<Decision, 'time'> = {
    id,
    agent: source.agent,
    project: describeCheckout(source.cwd).project,
    cwd: source.cwd,
    // A diff or a plan is a file's contents, and stays out of the log.
    command:
      body.subject?.type === 'tool'
        ? masked(`${body.command} ${body.subject.content}`)
        : shorten(maskCommand(body.command, body.shell).text, LOGGED_TEXT),
    reason: shorten(maskReason(body), LOGGED_TEXT),
    outcome: ruling.status === 'answered' || ruling.status === 'dismissed' ? 'denied' : ruling.status,
    surface: 'surface' in ruling ? ruling.surface : null,
    scope: 'scope' in ruling ? ruling.scope : undefined,
    delivery: 'delivery' in ruling ? ruling.delivery : undefined,
    note: 'reason' in ruling && ruling.reason ? masked(ruling.reason) : undefined,
  };
  appendLog(paths.approvalsLog, line);
}
