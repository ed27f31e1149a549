// What follows a risky verdict: ask, wait, log. Every way out but the user's approval is a deny.
import type { Action } from '../core/agents/hooks';
import { digestOf, keyOf } from '../core/agents/call-key';
import { gateReason, steeringOf } from '../core/agents/steering';
import { detachedClient } from '../core/hub/detached';
import type { Ruling } from '../core/logs/approvals-log';
import type { Paths } from '../core/paths';
import { newId } from '../core/requests/ids';
import type { Source } from '../core/requests/origin';
import type { ApprovalBody, ToolCall } from '../core/requests/request';
import type { Judgement } from '../core/risk/judge';
import { agentOverrides } from '../core/settings/overrides';
import { shorten } from '../core/text';
import { ask, audit, summary } from './asking';
import { type Call, type Conclusion, noOpinion } from './call';
import { denial } from './denial';
import { sourceOf } from './source';

export interface Risk {
  action: Exclude<Action, { type: 'other' }>;
  judgement: Exclude<Judgement, { action: 'pass' }>;
  /** Where it would run. */
  cwd: string;
  /** What is wrong with the gate's own settings or rules. */
  problem: string | undefined;
  seconds: number;
}

export async function decide(call: Call, { action, judgement, problem, seconds }: Risk): Promise<Conclusion> {
  const reason = gateReason(call.adapter.id, call.payload, judgement.reason);
  const body: ApprovalBody = { kind: 'approval', ...shown(action), reason };
  const expiresAt = Date.now() + seconds * 1000;
  const draft = {
    id: newId(),
    source: sourceOf(call),
    body,
    expiresAt,
    overrides: agentOverrides(call.machine.env),
    call: toolCallOf(call, action),
  };
  const refusal =
    judgement.action === 'deny'
      ? judgement.kind === 'user-rule'
        ? "The user's rules forbid it."
        : 'Nobody can approve it as it is.'
      : problem && `Nothing risky runs until the user has fixed this: ${problem}`;
  const reply =
    !refusal &&
    steeringOf(call.adapter.id)?.raise?.(call.payload, call.machine, `TaskBell: it ${shorten(body.reason, 300)}.`);
  if (reply) return { ...noOpinion('raised', `${judgement.kind}: asked through the agent's own dialog`), reply };
  const ruling: Ruling = refusal
    ? { status: 'blocked', reason: refusal }
    : await ask(() => detachedClient(call.machine).ask(draft, { dropFirst: true }), draft);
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

/** The key lets this approval answer the agent's own prompt too. Not for a change to a file, which was not shown. */
function toolCallOf({ adapter, payload }: Call, action: Risk['action']): ToolCall | undefined {
  const steering = steeringOf(adapter.id);
  if (adapter.hooks.asksAgain) return { key: '', asksAgain: true };
  return steering && action.type !== 'write' ? { key: keyOf(steering, payload) } : undefined;
}

/** A file tool has no command line, so it gets one. The digest keeps "This session" to that one change. */
function shown(action: Risk['action']): Pick<ApprovalBody, 'command' | 'shell'> {
  if (action.type === 'command') return { command: action.command, shell: action.shell };
  const files = action.paths.join(' ');
  if (action.type === 'read') return { command: `Read ${files}`, shell: 'bash' };
  return { command: `Write ${files} # change ${digestOf(action.input).slice(0, 12)}`, shell: 'bash' };
}
