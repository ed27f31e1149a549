import { randomInt } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { wordPing, wordRequest } from '../attention/wording';
import type { Cancel } from '../clock';
import type { HubContext } from '../hub/context';
import type { Entry } from '../hub/request-book';
import type { PhoneStatus } from '../hub/snapshot';
import type { Shelf } from '../hub/store';
import { Conversation } from './conversation';
import type { Link } from './link';
import type { Links } from './links';
import { newProgress, Progress } from './progress';
import { addressOf, type Routing, routingOf } from './route';
import type { Servers } from './servers';

export type PhoneHub = Pick<HubContext, 'clock' | 'log' | 'openShelf' | 'requests' | 'changed'> & {
  settings: Pick<HubContext['settings'], 'read' | 'changed'>;
};

/** A request that should be on the phone. While the settings allow no push, it has no seat and waits. */
interface Push {
  entry: Entry;
  routing: Routing;
  /** Whether its command's environment leads elsewhere than the saved settings. */
  isDetour: boolean;
  progress?: Progress;
  seat?: { link: Link; conversation: Conversation };
}

/** How long a closed request is listened for, to tell a late tap so. The longer is ntfy's cache time. */
const LISTEN_MS = { saved: 12 * 3600 * 1000, detour: 60 * 1000 };

/** Listening for late taps can wait until the ping that started this hub has left. */
const RESUME_CLOSED_AFTER_MS = 100;

/** Keeps each pushed request on the link that the settings name now. */
export class Pushes {
  private readonly byId = new Map<string, Push>();
  private readonly shelf: Shelf<Progress>;
  private cancelSweep: Cancel | undefined;
  private cancelResume: Cancel | undefined;

  constructor(
    private readonly hub: PhoneHub,
    private readonly links: Links,
    private readonly servers: Servers,
    private saved: Routing,
  ) {
    this.shelf = hub.openShelf('phone', Progress);
    this.cancelResume = hub.clock.at(hub.clock.now() + RESUME_CLOSED_AFTER_MS, () => this.resume());
    if (hub.requests.listOpen().length > 0) this.resume();
  }

  add(entry: Entry): void {
    this.resume();
    if (this.byId.has(entry.request.id)) return;
    const push: Push = { entry, routing: this.saved, isDetour: false };
    this.byId.set(entry.request.id, push);
    this.place(push);
    if (push.routing.state === 'ready' && !push.seat?.link.isUsing(push.routing.route)) this.sweep();
  }

  close(entry: Entry): void {
    this.resume();
    const push = this.byId.get(entry.request.id);
    if (!push) return;
    push.entry = entry;
    if (push.seat) {
      push.seat.conversation.entry = entry;
      push.seat.link.refresh(push.seat.conversation);
    }
    this.sweepAt(this.hub.clock.now());
  }

  reroute(saved: Routing): void {
    this.saved = saved;
    this.resume();
    for (const push of this.byId.values()) this.place(push);
    this.sweep();
  }

  /** Of the open requests. */
  states(): PhoneStatus['pushes'] {
    const states: PhoneStatus['pushes'] = {};
    for (const [id, { entry, routing, seat }] of this.byId) {
      if (entry.state === 'closed' || routing.state === 'off') continue;
      const cause = routing.state === 'ready' ? (seat?.conversation.refusal ?? seat?.link.trouble) : routing.detail;
      if (seat?.conversation.isShown) states[id] = { state: 'sent' };
      else states[id] = cause ? { state: 'failed', cause } : { state: 'sending' };
    }
    return states;
  }

  dispose(): void {
    this.cancelSweep?.();
    this.cancelResume?.();
  }

  /** Takes up the last hub's pushes, once. */
  private resume(): void {
    if (!this.cancelResume) return;
    this.cancelResume();
    this.cancelResume = undefined;
    for (const [id, progress] of this.shelf.load()) {
      const entry = this.hub.requests.get(id);
      if (entry) this.byId.set(id, { entry, routing: this.saved, isDetour: false, progress });
      else this.shelf.remove(id);
    }
    this.reroute(this.saved);
  }

  private place(push: Push): void {
    const { overrides, request } = push.entry;
    const routing = Object.keys(overrides).length > 0 ? routingOf(this.hub.settings.read(overrides)) : this.saved;
    push.isDetour = !isDeepStrictEqual(routing, this.saved);
    if (push.seat && isDeepStrictEqual(routing, push.routing)) return;
    push.routing = routing;
    this.unseat(push);
    if (routing.state !== 'ready') return;

    const { route } = routing;
    const address = addressOf(route);
    // After a change of topic, an open request is asked anew, and nothing more is said on the old one.
    if (push.progress?.address !== address) {
      if (push.entry.state === 'closed') return this.forget(push);
      push.progress = newProgress(address);
    }
    const link = this.links.open(route);
    const conversation = new Conversation(push.entry, route, push.progress, {
      ...this.hub,
      freshCode: () => link.board.freshCode(randomInt),
      ownWords: () => {
        const settings = this.hub.settings.read(overrides);
        const own = settings.event(request.body.kind);
        if (!own.title && !own.message) return { note: '' };
        const { title, note } = wordRequest(request, settings);
        return { title: own.title && title, note };
      },
      donePing: () => {
        const { id, body, origin, createdAt } = request;
        if (body.kind !== 'question' || !body.followUp) return undefined;
        const ping = { id, origin, createdAt, event: 'done', message: body.context ?? '', ...body.followUp };
        return wordPing(ping, this.hub.settings.read(overrides));
      },
      keep: (progress, how) => {
        // A message that was under way when the push moved or ended must not bring its record back.
        if (push.seat?.conversation !== conversation) return;
        this.shelf[how](conversation.id, progress);
        push.progress = progress;
      },
    });
    push.seat = { link, conversation };
    link.add(conversation);
  }

  private unseat(push: Push): void {
    push.seat?.link.remove(push.seat.conversation);
    push.seat = undefined;
  }

  private forget(push: Push): void {
    this.unseat(push);
    this.byId.delete(push.entry.request.id);
    if (push.progress) this.shelf.remove(push.entry.request.id);
  }

  /** Forgets what is over, and gives each link the login and proxy of the push with the best claim to it. */
  private sweep(): void {
    const now = this.hub.clock.now();
    const leaders = new Map<Link, Push>();
    let next = Infinity;
    for (const [id, push] of this.byId) {
      const until = this.hub.requests.get(id) ? listenUntil(push) : 0;
      if (until <= now) this.forget(push);
      else next = Math.min(next, until);
      const leader = push.seat && leaders.get(push.seat.link);
      if (push.seat && (!leader || claimOf(push) > claimOf(leader))) leaders.set(push.seat.link, push);
    }
    for (const [link, { routing }] of leaders) {
      if (routing.state === 'ready') link.use(routing.route, this.servers.for(routing.route));
    }
    this.links.prune(new Set([...this.byId.values()].map(({ progress }) => progress?.address)));
    this.sweepAt(next);
  }

  private sweepAt(time: number): void {
    this.cancelSweep?.();
    this.cancelSweep = time === Infinity ? undefined : this.hub.clock.at(time, () => this.sweep());
  }
}

function listenUntil({ entry, progress, isDetour }: Push): number {
  if (entry.state === 'open') return Infinity;
  return progress?.current ? entry.closedAt + LISTEN_MS[isDetour ? 'detour' : 'saved'] : 0;
}

function claimOf({ entry, isDetour }: Push): number {
  return (entry.state === 'open' ? 2 : 0) + (isDetour ? 0 : 1);
}
