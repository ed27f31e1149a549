import { messageOf, UserError } from '../errors';
import { isFollowUp } from '../requests/follow-up';
import { LIMITS, sizeProblem } from '../requests/limits';
import { sessionKey as keyOfSession } from '../sessions/transitions';
import type { HubParts } from './parts';
import type { Handlers } from './peer';
import type { DroppedCall, Params } from './protocol';

/** What the hub does for each call of the protocol. */
export function handlersOf(hub: HubParts, stop: () => void): Handlers {
  const { requests, sessions, askers, grants, dispatcher, watchers, windows } = hub;
  return {
    retire() {
      stop();
      return {};
    },
    open(draft, peer) {
      if (!isFollowUp(draft)) hub.admit(draft, peer);
      else {
        hub.followUps.offer(draft);
        askers.attach(draft.id, peer);
      }
      return {};
    },
    outcome: ({ id }, peer) => askers.outcomeOf(id, peer),
    collect({ id }) {
      requests.collect(id);
      return {};
    },
    withdraw({ id, reason }) {
      requests.withdraw(id, reason);
      return {};
    },
    answer: ({ id, answer, surface }) => requests.answer(id, answer, surface),
    page: async ({ id }) => ({ address: await hub.page.addressOf(id) }),
    revoke: ({ id }) => ({ revoked: grants.revokeWhere((grant) => grant.id === id) }),
    report: (params) => ({ did: takeReport(hub, params) }),
    offer: (draft) => hub.prompts.offer(draft),
    fate: (params) => ({ did: takeFate(hub, params) }),
    async ping({ source, overrides, immediate = false, ...content }) {
      const problem = sizeProblem('The message', `${content.title ?? ''}${content.message}`, LIMITS.message);
      if (problem) throw new UserError(problem);
      const ping = { ...content, origin: sessions.originOf(sessions.adopt(source)), createdAt: hub.clock.now() };
      return { deliveries: await dispatcher.ping(ping, overrides, immediate) };
    },
    snooze({ until }) {
      hub.snooze.set(until);
      return {};
    },
    watch(_params, peer) {
      watchers.add(peer);
      return {};
    },
    window(state, peer) {
      windows.update(peer, state);
      return {};
    },
    async reveal({ sessionKey }) {
      const session = sessions.get(sessionKey);
      if (!session) return { found: false };
      return { found: windows.reveal({ ...session, origin: await hub.workplace.locate(session.origin) }) };
    },
  };
}

/** Returns the reply. A dropped request is shown at once, and its asker then comes for the outcome on the socket. */
export function takeDropped(hub: HubParts, { name, params }: DroppedCall): object {
  if (name !== 'open') return { did: name === 'report' ? takeReport(hub, params) : takeFate(hub, params) };
  hub.admit(params);
  return {};
}

function takeFate(hub: HubParts, { source, key, fate, startedAt }: Params<'fate'>): string {
  hub.prompts.spend(keyOfSession(source), key);
  return hub.dialogs.hearFate(keyOfSession(source), key, fate, startedAt);
}

/** What the event ends is closed first, and its follow-up opened, so that its ping finds things as they now stand. */
function takeReport(hub: HubParts, { source, event, overrides, followUp }: Params<'report'>): string {
  const session = keyOfSession(source);
  const report = (): string => hub.reports.take(source, event, overrides);
  if (event.type === 'said' || event.type === 'fallback' || event.type === 'started') return report();
  if (event.type === 'waiting') {
    return hub.prompts.postponeWaiting(source, overrides, report)
      ? 'will ping unless the prompt becomes a request'
      : report();
  }
  hub.prompts.forget(session);
  hub.dialogs.hearSession(session, event);
  const counted = hub.followUps.hear(session, event, followUp?.id);
  try {
    if (followUp) hub.followUps.offer(followUp);
  } catch (error) {
    hub.log('the done ping takes no reply', { cause: messageOf(error) });
  }
  return hub.reports.take(source, counted, overrides);
}
