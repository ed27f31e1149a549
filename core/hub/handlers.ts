import { UserError } from '../errors';
import { LIMITS, sizeProblem } from '../requests/limits';
import type { Outcome } from '../requests/outcome';
import type { HubParts } from './parts';
import type { Handlers } from './peer';

const GRANTED: Outcome = { status: 'approved', scope: 'once', surface: 'grant' };

/** What the hub does for each call of the protocol. */
export function handlersOf(hub: HubParts, stop: () => void): Handlers {
  const { requests, sessions, askers, grants, dispatcher, watchers, windows } = hub;
  return {
    retire() {
      stop();
      return {};
    },
    open(draft, peer) {
      const origin = sessions.originOf(draft.body.kind === 'question' ? sessions.adopt(draft.source) : draft.source);
      const { request } = requests.open(draft, origin, grants.covers(origin, draft.body) ? GRANTED : undefined);
      askers.attach(draft.id, peer);
      sessions.noteAsking(request);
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
    report: ({ source, event, overrides }) => ({ did: hub.reports.take(source, event, overrides) }),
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
