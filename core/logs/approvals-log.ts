import * as z from 'zod/mini';
import type { Paths } from '../paths';
import type { Source } from '../requests/origin';
import type { Outcome } from '../requests/outcome';
import type { ApprovalBody } from '../requests/request';
import { maskCommand, maskReason, maskText } from '../secrets/mask';
import { describeCheckout } from '../sessions/checkout';
import { shorten } from '../text';
import { appendLog } from './log-file';
import { readLog } from './read-log';

const Decision = z.object({
  time: z.string(),
  id: z.string(),
  agent: z.string(),
  project: z.string(),
  cwd: z.string(),
  command: z.string(),
  /** Why the gate stopped it. */
  reason: z.string(),
  /** `blocked` is a deny that nobody was asked about: a rule of the user's, or a fault. */
  outcome: z.enum(['approved', 'denied', 'expired', 'withdrawn', 'blocked']),
  surface: z.nullable(z.string()),
  scope: z.optional(z.string()),
  /** For an answer that raced the agent's own dialog: whether the agent took it. */
  delivery: z.optional(z.string()),
  /** The user's reason, or what went wrong. */
  note: z.optional(z.string()),
});
export type Decision = z.infer<typeof Decision>;

/** How a gated command ended. */
export type Ruling = Outcome | { status: 'blocked'; reason: string };

/** One huge command must not rotate the whole trail away. */
const LOGGED_TEXT = 16_000;
/** The hook's own line, if there is one, was written moments ago. */
const RECENT = 200;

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

/** For the hub, when a hook has gone. A hook that could still write has done so before it hung up. */
export function logUnlessLogged(paths: Paths, gated: Gated, ruling: Ruling): void {
  if (!readDecisions(paths, RECENT).some(({ id }) => id === gated.id)) logDecision(paths, gated, ruling);
}

/** Oldest first. */
export function readDecisions(paths: Paths, count: number): Decision[] {
  return readLog(paths.approvalsLog, Decision, count);
}
