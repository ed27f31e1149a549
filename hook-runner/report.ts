import type { AgentEvent } from '../core/agents/agent-event';
import { until } from '../core/clock';
import { messageOf } from '../core/errors';
import { detachedClient } from '../core/hub/detached';
import { LIMITS } from '../core/requests/limits';
import type { RequestDraft } from '../core/requests/request';
import type { SessionEvent } from '../core/sessions/session';
import { agentOverrides } from '../core/settings/overrides';
import { readSettings } from '../core/settings/settings';
import { shorten } from '../core/text';
import { type Call, type Conclusion, noOpinion } from './call';
import { offerForCache } from './code-cache';
import { sourceOf } from './source';

/** The agent waits for its hooks, so a hub that hangs must not hold it for long. */
const PATIENCE_MS = 8000;
/** In UTF-16 units, of which each takes up to three bytes. */
const LONGEST_TEXT = LIMITS.message / 4;
const MOST_TASKS = 20;

/** Returns once the hub has the events. Delivery is the hub's business. */
export function report(call: Call, events: AgentEvent[]): Promise<Conclusion> {
  const late = noOpinion('failed', `the hub did not reply within ${PATIENCE_MS / 1000} s`);
  return until(Date.now() + PATIENCE_MS, send(call, events), late);
}

async function send(call: Call, events: AgentEvent[]): Promise<Conclusion> {
  const hub = detachedClient(call.machine);
  const [source, overrides] = [sourceOf(call), agentOverrides(call.machine.env)];
  try {
    const done: string[] = [];
    for (const event of events) {
      const followUp = event.type === 'finished' ? await followUpFor(call) : undefined;
      const told = event.type === 'prompted' ? { ...event, headless: call.caller.headless } : event;
      done.push(await hub.tell({ name: 'report', params: { source, event: cut(told), overrides, followUp } }));
    }
    offerForCache(events[0]?.type ?? 'report');
    return noOpinion('reported', done.join('; '));
  } catch (error) {
    return noOpinion('failed', messageOf(error));
  }
}

/** Most users have follow-ups off, and their hooks load nothing for them. */
async function followUpFor(call: Call): Promise<RequestDraft | undefined> {
  return readSettings(call.paths.config).get('FOLLOW_UPS') ? (await import('./follow-up')).followUpOf(call) : undefined;
}

function cut(event: AgentEvent): AgentEvent {
  if (event.type === 'said') return { ...event, message: short(event.message) };
  return event.type === 'fallback' ? { ...event, event: cutTexts(event.event) } : cutTexts(event);
}

function short(text: string): string {
  return shorten(text, LONGEST_TEXT);
}

function cutTexts(event: SessionEvent): SessionEvent {
  if (event.type === 'prompted') return { ...event, prompt: short(event.prompt) };
  if (event.type === 'finished') {
    return { ...event, message: short(event.message), background: event.background.slice(0, MOST_TASKS).map(short) };
  }
  return 'message' in event ? { ...event, message: short(event.message) } : event;
}
