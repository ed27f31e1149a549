// An agent's own prompt. Only the user's decision answers it, unless it stands for the gate, which fails closed.
import { keyOf } from '../core/agents/call-key';
import { gateReason, steeringOf } from '../core/agents/steering';
import { decisionReply } from '../core/agents/own-prompts';
import { until } from '../core/clock';
import { messageOf } from '../core/errors';
import { detachedClient } from '../core/hub/detached';
import type { Ruling } from '../core/logs/approvals-log';
import { newId } from '../core/requests/ids';
import type { RequestDraft } from '../core/requests/request';
import { agentOverrides } from '../core/settings/overrides';
import { readSettings } from '../core/settings/settings';
import { ask, audit, summary } from './asking';
import { type Call, type Conclusion, noOpinion } from './call';
import { denial } from './denial';
import { assess } from './gate';
import { sourceOf } from './source';

/** A hub that hangs must not keep a held dialog from the desk. */
const OFFER_WITHIN_MS = 8000;
/** Inside the entry's own timeout. */
const LONGEST_WAIT_SECONDS = 86_000;

export async function prompt(call: Call): Promise<Conclusion> {
  const { machine, paths, adapter, payload, caller } = call;
  const steering = steeringOf(adapter.id);
  const overrides = agentOverrides(machine.env);
  const settings = readSettings(paths.config, overrides);
  if (!steering) return noOpinion('passed', `${adapter.name}'s prompts cannot be answered`);
  if (settings.get('APPROVALS') === false) return noOpinion('passed', 'APPROVALS is off');
  const asked = steering.prompt(payload, { machine, cwd: caller.cwd });
  if (typeof asked === 'string') return noOpinion('ignored', asked);

  // A gate that raised this dialog has ended, so the call is judged again.
  const judged = steering.raise && asked.kind === 'approval' ? assess(call, settings) : undefined;
  const risk = judged && 'judgement' in judged ? gateReason(adapter.id, payload, judged.judgement.reason) : undefined;
  const body = risk === undefined ? asked : { ...asked, reason: risk };
  const isHeld = steering.dialog === 'held';
  const seconds = Math.min(settings.get(risk || isHeld ? 'GATE_TIMEOUT' : 'ASK_TIMEOUT'), LONGEST_WAIT_SECONDS);
  const [source, key] = [sourceOf(call), keyOf(steering, payload)];
  const draft: RequestDraft = {
    id: newId(),
    source,
    body,
    expiresAt: Date.now() + seconds * 1000,
    overrides,
    call: { key, dialog: steering.dialog, outlivesTurn: steering.isOfSubagent?.(payload) ?? false },
  };

  const hub = detachedClient(machine);
  const unoffered = (why: string) => ({ next: isHeld ? 'leave' : 'ask', why }) as const;
  const offering = hub.call('offer', draft).catch((error: unknown) => unoffered(messageOf(error)));
  const { next, why } = await until(Date.now() + OFFER_WITHIN_MS, offering, unoffered('the hub did not reply'));
  if (next === 'leave') return noOpinion('passed', why);
  if (next === 'approve') {
    return { ...noOpinion('allowed', why), reply: steering.reply({ status: 'approved', scope: 'once' }, payload) };
  }

  const ruling = await ask(
    () => hub.ask(draft),
    draft,
    async (signal) => {
      // This is all that an agent says of a "No" or an Esc in its dialog.
      if (signal === 'SIGTERM' && !isHeld) await hub.call('fate', { source, key, fate: 'refused' });
    },
  );
  const detail = summary(ruling);
  if (isSettledAtTheDesk(ruling)) return noOpinion('passed', detail);
  if (risk !== undefined && body.kind === 'approval' && ruling.status !== 'approved') {
    // The hub audits the rest, once it has seen what the agent did.
    if (ruling.status === 'blocked') await audit(paths, { id: draft.id, source, body }, ruling);
    return {
      ...noOpinion('denied', detail),
      reply: decisionReply({ behavior: 'deny', message: denial(ruling, risk, seconds) }),
    };
  }
  if (!('surface' in ruling))
    return noOpinion(ruling.status === 'blocked' ? 'failed' : 'passed', `left to the desk: ${detail}`);
  const isYes = ruling.status === 'approved' || ruling.status === 'answered';
  return { ...noOpinion(isYes ? 'allowed' : 'denied', detail), reply: steering.reply(ruling, payload) };
}

function isSettledAtTheDesk(ruling: Ruling): boolean {
  return 'surface' in ruling && ruling.surface === 'dialog';
}
