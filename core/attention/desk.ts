import type { Banner, ShownBanner } from '../desktop/banner';
import { NO_DESKTOP } from '../desktop/notifier';
import type { Workplace } from '../desktop/workplace';
import type { HubContext } from '../hub/context';
import type { WindowNotice } from '../hub/protocol';
import type { DeskPage } from '../page/desk-page';
import { newId } from '../requests/ids';
import type { Origin } from '../requests/origin';
import type { Answer } from '../requests/outcome';
import type { Delivery, Ping } from '../requests/ping';
import type { Request } from '../requests/request';
import { describeRefusal } from '../requests/wording';
import { sessionKey } from '../sessions/transitions';
import type { Settings } from '../settings/settings';
import { shorten } from '../text';
import { toastWindow } from './escalation';
import { appOf } from './lookout';
import type { Place } from './presence';
import { BODY_LENGTH, type Words, wordRequest } from './wording';

/** `everywhere` is for the test commands, which try a toast and a banner together. */
export type Audience = Place | 'everywhere';

interface Showing {
  origin: Origin;
  banner: Omit<Banner, 'sound'>;
  toast: WindowNotice;
  /** No banner or toast. */
  muted?: boolean;
}

/** Each live banner is a process on Linux, and more than a screenful tells nobody anything. */
const MOST_BANNERS = 12;

/** The surfaces at the desk: a toast or a banner, the terminal's bell and the voice. */
export class Desk {
  private readonly banners = new Map<string, { shown: ShownBanner; lasting: boolean; session: string }>();
  private speaking = false;

  constructor(
    private readonly hub: Pick<HubContext, 'log' | 'requests' | 'sessions' | 'windows'> & { page: DeskPage },
    private readonly workplace: Workplace,
  ) {}

  showRequest(request: Request, settings: Settings, audience: Audience): Promise<Delivery>[] {
    const { id, origin } = request;
    const { title, body, note, choices } = wordRequest(request, settings);
    const { click, link } = this.placeToAnswer(id);
    const banner = {
      id,
      title,
      // Not every desktop passes on a click.
      body: this.hub.windows.list().length > 0 ? body : `${body}\nTo answer: taskbell inbox`,
      lasting: true,
      buttons: choices.map(({ label, answer }) => ({ label, press: () => this.answer(request, answer) })),
      click,
      link,
    };
    const muted = audience !== 'everywhere' && !settings.event(request.body.kind).enabled;
    return this.show(
      {
        origin,
        banner,
        toast: {
          type: 'toast-request',
          id,
          ...(note && { note }),
          ...(settings.event(request.body.kind).title && { title }),
        },
        muted,
      },
      settings,
      audience,
    );
  }

  showPing(ping: Ping, words: Words, settings: Settings, audience: Audience, onSeen: () => void): Promise<Delivery>[] {
    const { id, origin } = ping;
    const body = shorten(words.body, BODY_LENGTH);
    const reveal = (): void => {
      onSeen();
      const session = this.hub.sessions.get(sessionKey(origin));
      if (session) this.hub.windows.reveal(session);
    };
    const click = this.hub.windows.list().length > 0 ? reveal : undefined;
    const banner = { id, title: words.title, body, lasting: false, buttons: [], click };
    return this.show(
      { origin, banner, toast: { type: 'toast-ping', ping, title: words.title, body } },
      settings,
      audience,
    );
  }

  withdraw(id: string): void {
    this.banners.get(id)?.shown.withdraw();
    this.banners.delete(id);
  }

  withdrawPingsOf(key: string): void {
    for (const [id, { lasting, session }] of this.banners) {
      if (!lasting && session === key) this.withdraw(id);
    }
  }

  /** The next hub shows the requests again. Pings stay up for whoever comes back. */
  dispose(): void {
    for (const { shown, lasting } of this.banners.values()) {
      if (lasting) shown.withdraw();
      else shown.release?.();
    }
  }

  /** Where a click on a request's banner leads. Every system can open a `link`. */
  private placeToAnswer(id: string): Pick<Banner, 'click' | 'link'> {
    if (this.hub.windows.list().length === 0) return { link: () => this.hub.page.linkForBanner(id) };
    return {
      click: () => this.hub.windows.list()[0]?.notify({ type: 'reveal-inbox' }),
      link: this.hub.windows.list()[0]?.state.inboxUri,
    };
  }

  private show(showing: Showing, settings: Settings, audience: Audience): Promise<Delivery>[] {
    const { origin, banner, muted } = showing;
    const rings = settings.get('BELL') ?? (!this.workplace.isOnDesktop(origin) && this.hub.windows.list().length === 0);
    const attempts = [
      ...(muted ? [] : this.showToastOrBanner(showing, settings.get('SOUND'), audience)),
      rings ? this.workplace.ringBell(origin, banner.title, banner.body) : skipped('bell', 'BELL is off here'),
      settings.get('AUDIBLE') ? this.announce(origin, banner.title) : skipped('sound', 'AUDIBLE is off'),
    ];
    for (const attempt of attempts) {
      void attempt.then(({ surface, result, detail }) => {
        if (result !== 'skipped') this.hub.log(`${surface}: ${result}`, { id: banner.id, detail });
      });
    }
    return attempts;
  }

  private showToastOrBanner(showing: Showing, sound: boolean, audience: Audience): Promise<Delivery>[] {
    const windows = this.hub.windows.list();
    const toast = async (window = this.hub.windows.list()[0]): Promise<Delivery> => {
      window?.notify(showing.toast);
      return window ? { surface: 'editor', result: 'sent', detail: 'a toast' } : skipped('editor', 'no window is open');
    };
    if (audience === 'everywhere') return [this.showBanner(showing, sound), toast()];
    const window = toastWindow(windows, this.workplace.hasDesktop(), audience);
    if (window) return [toast(window)];
    const banner = this.showBanner(showing, sound);
    return [
      banner,
      banner.then(({ result }) => (result === 'failed' ? toast() : skipped('editor', 'no toast is needed'))),
    ];
  }

  private showBanner({ origin, banner }: Showing, sound: boolean): Promise<Delivery> {
    if (this.banners.size >= MOST_BANNERS) {
      const [id, oldestPing] = [...this.banners].find(([, { lasting }]) => !lasting) ?? [];
      if (!id && banner.lasting) return skipped('banner', `${MOST_BANNERS} requests have banners already`);
      oldestPing?.shown.release?.();
      if (id) this.banners.delete(id);
    }
    const shown = this.workplace.showBanner(origin, { ...banner, sound, app: appOf(origin) });
    if (!shown) return skipped('banner', NO_DESKTOP);
    this.banners.set(banner.id, { shown, lasting: banner.lasting, session: sessionKey(origin) });
    return shown.delivery;
  }

  private async announce(origin: Origin, line: string): Promise<Delivery> {
    if (this.speaking) return skipped('sound', 'another line is being spoken');
    this.speaking = true;
    const delivery = await this.workplace.announce(origin, line);
    this.speaking = false;
    return delivery;
  }

  private answer({ id, origin }: Request, answer: Answer): void {
    const receipt = this.hub.requests.answer(id, answer, 'banner');
    if (receipt.result === 'accepted') return;
    const words = { title: 'TaskBell: that answer did not count', body: describeRefusal(receipt) };
    this.workplace.showBanner(origin, { ...words, id: newId(), sound: false, lasting: false, buttons: [] });
  }
}

function skipped(surface: Delivery['surface'], detail: string): Promise<Delivery> {
  return Promise.resolve({ surface, result: 'skipped', detail });
}
