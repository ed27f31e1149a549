import { digestOf } from '../core/agents/call-key';
import { steeringOf } from '../core/agents/steering';
import { detachedClient } from '../core/hub/detached';
import { followUpBody } from '../core/requests/follow-up';
import type { RequestDraft } from '../core/requests/request';
import { agentOverrides } from '../core/settings/overrides';
import { readSettings } from '../core/settings/settings';
import { shorten } from '../core/text';
import { ask, summary } from './asking';
import { type Call, type Conclusion, noOpinion } from './call';
import { sourceOf } from './source';

/** As long as ntfy keeps the card. */
const OPEN_FOR_MS = 12 * 3600 * 1000;
/** Far more than a card shows, so that a secret is still whole when it is masked. */
const KEPT_MESSAGE = 4000;

/** The follow-up for the turn that this payload ends. Its id comes from the payload, so each hook names the same one. */
export function followUpOf(call: Call): RequestDraft | undefined {
  const { adapter, payload, machine, paths, caller } = call;
  const settings = readSettings(paths.config);
  if (!settings.get('FOLLOW_UPS') || settings.get('APPROVALS') === false || !caller.sessionId) return undefined;
  if (!steeringOf(adapter.id)?.followUps?.isInteractive(payload, machine)) return undefined;
  const news = adapter.hooks.news(payload);
  const finish = typeof news === 'string' ? undefined : news.find((event) => event.type === 'finished');
  return {
    id: digestOf(payload),
    source: sourceOf(call),
    body: followUpBody(shorten(finish?.message ?? '', KEPT_MESSAGE)),
    expiresAt: Date.now() + OPEN_FOR_MS,
    overrides: agentOverrides(machine.env),
  };
}

/** Waits beside an idle session, and wakes it with the user's reply. */
export async function wake(call: Call): Promise<Conclusion> {
  const wakeWith = steeringOf(call.adapter.id)?.followUps?.wake;
  const draft = wakeWith && followUpOf(call);
  if (!wakeWith || !draft) return noOpinion('passed', 'this turn takes no follow-up');
  const ruling = await ask(() => detachedClient(call.machine).ask(draft), draft);
  // Only while it is on its way: one that has arrived must never be given again.
  if (ruling.status !== 'answered' || ruling.delivery !== 'sent') return noOpinion('passed', summary(ruling));
  return {
    ...noOpinion('reported', 'woke the session with a follow-up'),
    reply: wakeWith(ruling.answers[0]?.[0] ?? ''),
  };
}
