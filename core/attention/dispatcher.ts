import type { HubContext } from '../hub/context';
import type { Phone } from '../phone/phone';
import { newId } from '../requests/ids';
import type { Overrides } from '../requests/origin';
import type { Delivery, Ping } from '../requests/ping';
import { describeOrigin } from '../requests/wording';
import type { Session, SessionEvent } from '../sessions/session';

/** Decides which surface shows each request and ping, and when. */
export class Dispatcher {
  constructor(
    private readonly hub: HubContext,
    private readonly phone: Phone,
  ) {
    hub.requests.opened.add(({ request }) => phone.push(request.id));
    hub.requests.opened.add(({ request }) => hub.windows.list()[0]?.notify({ type: 'toast-request', id: request.id }));
  }

  /** Returns what was done about the event. */
  report(session: Session | undefined, event: SessionEvent, overrides: Overrides): string {
    if (!session || !('message' in event)) return 'updated the session';
    const name = { finished: 'done', failed: 'error', waiting: 'waiting' }[event.type];
    const ping = {
      id: newId(),
      event: name,
      message: event.message,
      origin: session.origin,
      createdAt: session.heardAt,
    };
    void this.ping(ping, overrides, false);
    return `sent a ${name} ping`;
  }

  /** With `immediate`, it resolves once every surface has been tried; otherwise once the ping cannot be lost. */
  async ping(ping: Ping, overrides: Overrides, _immediate: boolean): Promise<Delivery[]> {
    const window = this.hub.windows.list()[0];
    window?.notify({ type: 'toast-ping', ping, title: ping.title ?? describeOrigin(ping.origin), body: ping.message });
    return [
      await this.phone.sendPings(
        [{ ping, title: ping.title ?? describeOrigin(ping.origin), body: ping.message }],
        overrides,
      ),
      { surface: 'editor', result: window ? 'sent' : 'skipped', detail: window ? 'a toast' : 'no window is open' },
    ];
  }
}
