import type { Settings } from '../settings/settings';
import { describeLow, isLow } from './ntfy/allowance';
import { NtfyClient } from './ntfy/client';
import { failureOf, quotaSpent } from './ntfy/failure';
import { allTopics, hostOf, routingOf } from './route';

export interface ServerCheck {
  /** `low` works, but with pings paused. */
  state: 'off' | 'ok' | 'low' | 'failed';
  /** One line. For a problem, its cause and its cure. */
  detail: string;
}

const WITHIN_MS = 5000;

/** Tries the server, the token and the quota without publishing. Settles within five seconds, and never rejects. */
export async function checkServer(settings: Settings): Promise<ServerCheck> {
  const routing = routingOf(settings);
  if (routing.state !== 'ready') return routing;
  const { route } = routing;
  const client = new NtfyClient(route);
  try {
    const [, allowance] = await Promise.all([
      client.checkAccess(allTopics(route), WITHIN_MS),
      client.allowance(WITHIN_MS).catch(() => undefined),
    ]);
    if (!allowance?.daily) return { state: 'ok', detail: `${hostOf(route)} answers.` };
    if (allowance.left <= 0) return { state: 'failed', detail: quotaSpent(route).message };
    if (isLow(allowance)) return { state: 'low', detail: describeLow(route) };
    return { state: 'ok', detail: `${hostOf(route)} answers, with ${allowance.left} messages left today.` };
  } catch (error) {
    return { state: 'failed', detail: failureOf(route, error).message };
  } finally {
    client.dispose();
  }
}
