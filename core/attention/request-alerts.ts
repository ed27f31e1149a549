import type { Cancel } from '../clock';
import type { Workplace } from '../desktop/workplace';
import type { HubContext } from '../hub/context';
import type { OpenEntry } from '../hub/request-book';
import type { Phone } from '../phone/phone';
import type { Origin } from '../requests/origin';
import type { Request } from '../requests/request';
import type { Settings } from '../settings/settings';
import type { Audience, Desk } from './desk';
import { type Alert, escalate, phoneDeadline, rulesOf } from './escalation';
import type { View } from './lookout';

interface RequestAlert extends Alert {
  request: Request;
  settings: Settings;
  pushed: boolean;
  cancelDeadline?: Cancel;
}

/** Takes each open request to the desk and to the phone, and keeps the machine awake for its answer. */
export class RequestAlerts {
  private readonly byId = new Map<string, RequestAlert>();
  private allowSleep: Cancel | undefined;

  constructor(
    private readonly hub: Pick<HubContext, 'clock' | 'log'>,
    private readonly desk: Desk,
    private readonly workplace: Workplace,
    private readonly phone: Pick<Phone, 'push'>,
  ) {}

  add({ request, immediate }: OpenEntry, settings: Settings, isSurelyAway: boolean): void {
    const { createdAt } = request;
    const alert: RequestAlert = { kind: 'request', createdAt, desk: 'undecided', request, settings, pushed: false };
    this.byId.set(request.id, alert);
    // The deadline has a timer of its own, so that no slow probe can hold it up.
    const deadline = phoneDeadline(alert, rulesOf(settings));
    if (immediate || isSurelyAway || deadline <= this.hub.clock.now()) this.toPhone(alert, 'at once');
    else alert.cancelDeadline = this.hub.clock.at(deadline, () => this.toPhone(alert, 'PHONE_DELAY has passed'));
    if (immediate) this.toDesk(alert, 'everywhere');
    this.allowSleep ??= this.workplace.keepAwake();
  }

  remove(id: string): void {
    this.byId.get(id)?.cancelDeadline?.();
    this.byId.delete(id);
    this.desk.withdraw(id);
    if (this.byId.size > 0) return;
    this.allowSleep?.();
    this.allowSleep = undefined;
  }

  /** Those whose next step depends on where the user is. */
  watched(): Origin[] {
    return [...this.byId.values()]
      .filter(({ desk, pushed }) => desk !== 'shown' || !pushed)
      .map(({ request }) => request.origin);
  }

  review({ signs, spots }: View): void {
    for (const alert of this.byId.values()) {
      const { origin } = alert.request;
      if (!spots.has(origin)) continue;
      const due = escalate({ ...alert, spot: spots.get(origin) }, signs, rulesOf(alert.settings), this.hub.clock.now());
      if (due.phone) this.toPhone(alert, due.place === 'away' ? 'the user is away' : 'PHONE_DELAY has passed');
      if (due.desk) this.toDesk(alert, due.place);
      if (alert.desk !== 'undecided') continue;
      alert.desk = 'spared';
      this.hub.log('no banner: the user is looking at the agent', { id: alert.request.id });
    }
  }

  dispose(): void {
    for (const id of this.byId.keys()) this.remove(id);
  }

  private toPhone(alert: RequestAlert, why: string): void {
    if (alert.pushed) return;
    alert.pushed = true;
    alert.cancelDeadline?.();
    this.phone.push(alert.request.id);
    this.hub.log('handed a request to the phone', { id: alert.request.id, why });
  }

  private toDesk(alert: RequestAlert, audience: Audience): void {
    alert.desk = 'shown';
    void Promise.all(this.desk.showRequest(alert.request, alert.settings, audience));
  }
}
