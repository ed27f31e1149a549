// Reading the audit log, apart from writing it, so that the hook needs no schema.
import * as z from 'zod/mini';
import type { Paths } from '../paths';
import { type Gated, logDecision, type Ruling } from './approvals-log';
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

/** The hook's own line, if there is one, was written moments ago. */
const RECENT = 200;

/** For the hub, when a hook has gone. A hook that could still write has done so before it hung up. */
export function logUnlessLogged(paths: Paths, gated: Gated, ruling: Ruling): void {
  if (!readDecisions(paths, RECENT).some(({ id }) => id === gated.id)) logDecision(paths, gated, ruling);
}

/** Oldest first. */
export function readDecisions(paths: Paths, count: number): Decision[] {
  return readLog(paths.approvalsLog, Decision, count);
}
