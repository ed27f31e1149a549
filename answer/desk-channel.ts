import type { DeskLink } from '../core/page/link';
import { type DeskCall, DeskResult, type Reply } from '../core/page/messages';
import { jsonBytes, seal, unsealJson } from '../core/sealing/sealing';
import { ANSWER_WITHIN_MS, type Channel, type News } from './channel';

/** A browser allows only six open connections to one address, so each tab asks briefly and often. */
const ASK_EVERY_MS = 500;

/** The key itself never travels, so a program that takes the port between two hubs learns nothing from an open page. */
export class DeskChannel implements Channel {
  readonly peer = 'TaskBell on this computer';
  private tell: ((news: News) => void) | undefined;
  private timer: number | undefined;
  private wantsView = true;

  constructor(private readonly link: DeskLink) {}

  connect(tell: (news: News) => void): void {
    this.tell = tell;
    void this.look();
  }

  async send(reply: Reply): Promise<void> {
    if (!(await this.call({ wantsView: false, reply }))) throw new Error(`Cannot reach ${this.peer}.`);
  }

  close(): void {
    this.tell = undefined;
    clearTimeout(this.timer);
  }

  private async look(): Promise<void> {
    const reached = await this.call({ wantsView: this.wantsView });
    this.tell?.({ type: 'reach', reach: reached ? 'live' : 'offline' });
    clearTimeout(this.timer);
    if (this.tell) this.timer = setTimeout(() => void this.look(), ASK_EVERY_MS);
  }

  private async call(call: DeskCall): Promise<boolean> {
    const { id: subject, key } = this.link;
    try {
      const body = await seal({ key, subject, role: 'reply' }, jsonBytes(call));
      const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
      // Under the page's policy of no referrer, some browsers would name its origin as "null".
      const response = await fetch(`/${subject}`, { method: 'POST', body, signal, referrerPolicy: 'same-origin' });
      if (response.status === 404 && this.wantsView) this.tell?.({ type: 'obstacle', obstacle: 'unknown' });
      const result = await unsealJson({ key, subject, role: 'status' }, await response.text(), DeskResult);
      const { tell } = this;
      if (result?.view) {
        this.wantsView = false;
        tell?.({ type: 'view', view: result.view });
      }
      if (result?.status) tell?.({ type: 'status', status: result.status });
      return result !== undefined;
    } catch {
      return false;
    }
  }
}
