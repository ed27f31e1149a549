// What follows a risky verdict: ask, wait, log. Every way out but the user's approval is a deny.
import type { Action } from '../core/agents/hooks';
import { messageOf } from '../core/errors';
import { detachedClient } from '../core/hub/detached';
import type { Gated, Ruling } from '../core/logs/approvals-log';
import type { Paths } from '../core/paths';
import { newId } from '../core/requests/ids';
import type { Source } from '../core/requests/origin';
import type { ApprovalBody, RequestDraft } from '../core/requests/request';
import { describeOutcome } from '../core/requests/wording';
import type { Judgement } from '../core/risk/judge';
import { agentOverrides } from '../core/settings/overrides';
import type { Call, Conclusion } from './call';
import { until } from './deadline';
import { denial } from './denial';
import { sourceOf } from './source';

export interface Risk {
  action: Exclude<Action, { type: 'other' }>;
  judgement: Exclude<Judgement, { action: 'pass' }>;
  /** What is wrong with the gate's own settings or rules. */
  problem: string | undefined;
  seconds: number;
}

/** The hub expires a request itself. This much later, it is not going to. */
const GRACE_MS = 2000;
const SIGNALS: NodeJS.Signals[] = ['SIGTERM', 'SIGINT', 'SIGHUP'];

export async function decide(call: Call, { action, judgement, problem, seconds }: Risk): Promise<Conclusion> {
  const body: ApprovalBody = { kind: 'approval', ...(await shown(action)), reason: judgement.reason };
  const expiresAt = Date.now() + seconds * 1000;
  const draft = { id: newId(), source: sourceOf(call), body, expiresAt, overrides: agentOverrides(call.machine.env) };
  const refusal =
    judgement.action === 'deny'
      ? judgement.kind === 'user-rule'
        ? "The user's rules forbid it."
        : 'Nobody can approve it as it is.'
      : problem && `Nothing risky runs until the user has fixed this: ${problem}`;
  const ruling: Ruling = refusal ? { status: 'blocked', reason: refusal } : await ask(call, draft);
  await audit(call.paths, draft, ruling);
  const detail = `${judgement.kind}: ${summary(ruling)}`;
  if (ruling.status !== 'approved') {
    return { verdict: { type: 'deny', reason: denial(ruling, body.reason, seconds) }, result: 'denied', detail };
  }
  // The user saw a file's name and not the change, so the agent's own review of edits still applies.
  if (action.type === 'write') return { verdict: { type: 'pass' }, result: 'allowed', detail };
  return { verdict: { type: 'allow', reason: `${summary(ruling)} (TaskBell)` }, result: 'allowed', detail };
}

export async function denyUnjudged(paths: Paths, source: Source, problem: string): Promise<Conclusion> {
  const body: ApprovalBody = { kind: 'approval', command: '', shell: 'bash', reason: 'could not be checked' };
  const ruling: Ruling = {
    status: 'blocked',
    reason: `${problem[0]?.toUpperCase()}${problem.slice(1).replace(/\.?$/, '.')}`,
  };
  await audit(paths, { id: newId(), source, body }, ruling);
  return { verdict: { type: 'deny', reason: denial(ruling, body.reason, 0) }, result: 'denied', detail: problem };
}

/** The connection ends with the process, and the hub then withdraws what is still open. */
function ask({ machine }: Call, draft: RequestDraft): Promise<Ruling> {
  const stopped = new Promise<Ruling>((resolve) => {
    for (const signal of SIGNALS) {
      process.on(signal, () => resolve({ status: 'withdrawn', reason: `the hook was stopped (${signal})` }));
    }
  });
  const answered = detachedClient(machine)
    .ask(draft)
    .outcome.catch(
      (error): Ruling => ({ status: 'blocked', reason: `The user could not be asked: ${messageOf(error)}` }),
    );
  const late: Ruling = { status: 'blocked', reason: "No answer came in time, and TaskBell's hub did not reply." };
  return until(draft.expiresAt + GRACE_MS, Promise.race([answered, stopped]), late);
}

/** A file tool has no command line, so it gets one. The digest keeps "This session" to that one change. */
async function shown(action: Risk['action']): Promise<Pick<ApprovalBody, 'command' | 'shell'>> {
  if (action.type === 'command') return { command: action.command, shell: action.shell };
  const files = action.paths.join(' ');
  if (action.type === 'read') return { command: `Read ${files}`, shell: 'bash' };
  const { createHash } = await import('node:crypto');
  const digest = createHash('sha256').update(JSON.stringify(action.input)).digest('hex');
  return { command: `Write ${files} # change ${digest.slice(0, 12)}`, shell: 'bash' };
}

/** The masking rules are loaded only now, so that they do not delay the question. */
async function audit(paths: Paths, gated: Gated, ruling: Ruling): Promise<void> {
  (await import('../core/logs/approvals-log')).logDecision(paths, gated, ruling);
}

function summary(ruling: Ruling): string {
  return ruling.status === 'blocked' ? ruling.reason : describeOutcome(ruling);
}
