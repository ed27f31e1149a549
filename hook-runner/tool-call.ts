import { keyOf } from '../core/agents/call-key';
import { steeringOf } from '../core/agents/steering';
import { until } from '../core/clock';
import { detachedClient } from '../core/hub/detached';
import { type Call, type Conclusion, noOpinion } from './call';
import { offerForCache } from './code-cache';
import { sourceOf } from './source';

const PATIENCE_MS = 8000;

/** Tells the hub that a tool has run, which is the only sign of a "Yes" in the agent's own dialog. */
export async function toolRan(call: Call): Promise<Conclusion> {
  const { adapter, payload, machine } = call;
  const steering = steeringOf(adapter.id);
  if (steering?.dialog !== 'racing') return noOpinion('passed', `${adapter.name}'s dialogs race nothing`);
  // This process began when the tool had ended.
  const startedAt = performance.timeOrigin - (steering.ranFor?.(payload) ?? 0);
  const told = detachedClient(machine).tell({
    name: 'fate',
    params: { source: sourceOf(call), key: keyOf(steering, payload), fate: 'ran', startedAt },
  });
  const did = await until(Date.now() + PATIENCE_MS, told, undefined);
  if (did) offerForCache('tool');
  return did ? noOpinion('reported', did) : noOpinion('failed', 'the hub did not reply');
}
