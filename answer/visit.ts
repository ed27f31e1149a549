import * as z from 'zod/mini';
import { messageOf } from '../core/errors';
import { parseJson } from '../core/json';
import { Listeners } from '../core/listeners';
import { type Ending, Reply, type Status, type View } from '../core/page/messages';
import { endingOf, packAnswer } from '../core/page/replies';
import type { Answer } from '../core/requests/outcome';
import { randomText } from '../core/sealing/sealing';
import { type Draft, EMPTY_DRAFT } from '../webview/form/draft';
import type { Channel, News, Obstacle, Reach } from './channel';
import { type Slot, workSlot } from './storage';

/** How far the latest answer has come. It is never "sent" here: only the hub's ending says that. */
export type Sending = { state: 'idle' | 'sending' | 'unconfirmed' } | { state: 'failed' | 'refused'; problem: string };

const CONFIRM_WITHIN_MS = 6000;

/** What outlives a reload. `hasLeft` is about the last of the replies. */
const Work = z.object({
  draft: z.custom<Draft>((draft) => typeof draft === 'object' && draft !== null && 'replies' in draft),
  replies: z.array(Reply),
  hasLeft: z.boolean(),
});
type Work = z.infer<typeof Work>;

/** One request on one page: what is known of it, and what has been typed and sent. */
export class Visit {
  readonly changed = new Listeners();
  view: View | undefined;
  obstacle: Obstacle | undefined;
  reach: Reach = 'connecting';
  sending: Sending;
  private work: Work;
  private told: Ending | undefined;
  private skewMs = 0;
  private timer: number | undefined;
  private readonly slot: Slot;

  constructor(
    id: string,
    readonly channel: Channel,
  ) {
    this.slot = workSlot(id);
    this.work = parseJson(this.slot.read() ?? '', Work) ?? { draft: EMPTY_DRAFT, replies: [], hasLeft: false };
    this.sending = { state: this.work.hasLeft ? 'unconfirmed' : 'idle' };
  }

  get draft(): Draft {
    return this.work.draft;
  }

  get leftMs(): number {
    return (this.view?.request.expiresAt ?? Infinity) - Date.now() - this.skewMs;
  }

  /** An answer that has left may have been in time, so then only the hub can say how the request ended. */
  get ending(): Ending | undefined {
    const isUnderWay = this.work.hasLeft || this.sending.state === 'sending';
    return this.told ?? (this.leftMs <= 0 && !isUnderWay ? endingOf({ status: 'expired' }) : undefined);
  }

  /** The reply from this page that the hub accepted. */
  get accepted(): Reply | undefined {
    return this.work.replies.find(({ attempt }) => attempt === this.told?.winner);
  }

  get hasTried(): boolean {
    return this.work.replies.length > 0;
  }

  connect(): void {
    if (!this.told) this.channel.connect((news) => this.hear(news));
  }

  keepDraft(draft: Draft): void {
    // Retry would send what was there before this change.
    if (this.sending.state === 'failed') this.sending = { state: 'idle' };
    this.keep({ draft });
  }

  answer(answer: Answer): void {
    if (!this.view) return;
    const reply = { attempt: randomText(12), answer: packAnswer(this.view.request.body, answer) };
    this.keep({ replies: [...this.work.replies, reply], hasLeft: false });
    void this.send(reply);
  }

  retry(): void {
    const reply = this.work.replies.at(-1);
    this.connect();
    if (reply) void this.send(reply);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.channel.close();
  }

  private async send(reply: Reply): Promise<void> {
    const sending: Sending = { state: 'sending' };
    this.advance(sending);
    try {
      await this.channel.send(reply);
      if (this.sending !== sending) return;
      this.keep({ hasLeft: true });
      if (this.reach === 'offline') this.connect();
      this.timer = setTimeout(() => {
        this.advance({ state: 'unconfirmed' });
        // A phone's connection can die without a sign.
        this.connect();
      }, CONFIRM_WITHIN_MS);
    } catch (error) {
      if (this.sending !== sending) return;
      this.advance(this.work.hasLeft ? { state: 'unconfirmed' } : { state: 'failed', problem: messageOf(error) });
    }
  }

  private hear(news: News): void {
    switch (news.type) {
      case 'view':
        this.view ??= news.view;
        this.obstacle = undefined;
        break;
      case 'obstacle':
        this.obstacle = news.obstacle;
        break;
      case 'reach':
        this.reach = news.reach;
        this.skewMs = news.skewMs ?? this.skewMs;
        break;
      case 'status':
        this.hearStatus(news.status);
    }
    this.changed.emit();
  }

  private hearStatus(status: Status): void {
    if (status.state === 'closed') {
      if (!this.told || this.told.delivery === 'sent') this.told = status;
      this.reach = 'live';
      if (this.told.delivery !== 'sent') this.dispose();
    } else if (status.attempt === this.work.replies.at(-1)?.attempt) {
      this.keep({ hasLeft: false });
      this.advance({ state: 'refused', problem: status.problem });
    }
  }

  private advance(sending: Sending): void {
    clearTimeout(this.timer);
    this.sending = sending;
    this.changed.emit();
  }

  private keep(change: Partial<Work>): void {
    this.work = { ...this.work, ...change };
    this.slot.write(JSON.stringify(this.work));
    this.changed.emit();
  }
}
