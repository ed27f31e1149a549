import { isOnCall, type RequestLink } from '../core/page/link';
import { type Knock, LONGEST_SEALED, type Reply, Status, subjectOf } from '../core/page/messages';
import { bytesWithin, jsonBytes, type Seal, seal, unsealJson } from '../core/sealing/sealing';
import { ANSWER_WITHIN_MS, type Channel, type News } from './channel';
import { Parts } from './parts';
import { Refusal, type SideEvent, SideTopic } from './side-topic';

/** ntfy.sh writes its cache up to 1.5 seconds late, so the replay on connecting can lack the newest messages. */
const CATCH_UP_AFTER_MS = 2500;
/** The server sends a keepalive every 45 seconds. */
const LONGEST_SILENCE_MS = 100_000;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;

/** Reaches the hub through ntfy. Whatever does not open under the request's seal is ignored. */
export class PhoneChannel implements Channel {
  readonly peer: string;
  private readonly topic: SideTopic;
  private readonly parts: Parts;
  private tell: (news: News) => void = () => undefined;
  private connection = new AbortController();
  private watchdog: number | undefined;
  private next: number | undefined;
  private pauseMs = FIRST_PAUSE_MS;
  private hasBegun = false;
  private hasKnocked = false;
  private isWhole = false;

  constructor(
    private readonly link: RequestLink,
    private readonly key: string,
  ) {
    this.peer = new URL(link.server).host;
    this.topic = new SideTopic(link, link.id);
    this.parts = new Parts(link, key);
  }

  connect(tell: (news: News) => void): void {
    this.close();
    this.tell = tell;
    this.connection = new AbortController();
    const { signal } = this.connection;
    const lose = (cause?: unknown): void => (signal.aborted ? undefined : this.lose(cause));
    this.listen(signal, lose).then(lose, lose);
  }

  async send(reply: Reply): Promise<void> {
    const bytes = jsonBytes(reply);
    const excess = bytes.length - bytesWithin(LONGEST_SEALED);
    if (excess > 0) throw new Error(`That is too long for ntfy. Take out up to ${excess} characters.`);
    try {
      await this.topic.post(await seal(this.sealFor('reply'), bytes));
    } catch (cause) {
      if (!(cause instanceof Refusal)) throw new Error(`Cannot reach ${this.peer}.`, { cause });
      if (cause.wantsLogin) this.lose(cause);
      const why = cause.status === 429 ? 'is limiting messages from this network' : 'refused the answer';
      throw new Error(`${this.peer} ${why} (${cause.status}).`, { cause });
    }
  }

  logIn(user: string, password: string): void {
    this.topic.tryLogin(user, password);
    this.connect(this.tell);
  }

  close(): void {
    this.connection.abort();
    clearTimeout(this.watchdog);
    clearTimeout(this.next);
  }

  /** The stream does not say where its replay ends, so a poll beside it does. */
  private async listen(signal: AbortSignal, lose: (cause?: unknown) => void): Promise<void> {
    const expectWithin = (ms: number): void => {
      clearTimeout(this.watchdog);
      if (!signal.aborted) this.watchdog = setTimeout(lose, ms);
    };
    const poll = (): Promise<void> => this.topic.read(false, signal, (event) => this.hear(event));
    const catchUp = async (): Promise<void> => {
      await poll();
      this.pauseMs = FIRST_PAUSE_MS;
      if (!this.isWhole) this.tell({ type: 'obstacle', obstacle: isOnCall(this.link) ? 'unheard' : 'incomplete' });
    };
    if (!this.hasBegun) await this.openLink();
    expectWithin(ANSWER_WITHIN_MS);
    await this.topic.read(true, signal, async (event) => {
      if (event.event === 'open') {
        const skewMs = event.time * 1000 - Date.now();
        await poll();
        if (!signal.aborted) await this.knockIfNeeded();
        if (signal.aborted) return;
        // The server counts whole seconds, so a small difference is only that.
        this.tell({ type: 'reach', reach: 'live', skewMs: Math.abs(skewMs) > 5000 ? skewMs : 0 });
        this.next = setTimeout(() => void catchUp().catch(lose), CATCH_UP_AFTER_MS);
      }
      expectWithin(LONGEST_SILENCE_MS);
      await this.hear(event);
    });
  }

  private async knockIfNeeded(): Promise<void> {
    if (!isOnCall(this.link) || this.isWhole || this.hasKnocked) return;
    await this.topic.post(await seal(this.sealFor('reply'), jsonBytes({ knock: true } satisfies Knock)));
    this.hasKnocked = true;
  }

  private async openLink(): Promise<void> {
    const { sealed, key } = this.link;
    this.hasBegun = true;
    if (!sealed || (await this.parts.add(sealed))) return this.showIfWhole();
    this.close();
    this.tell({ type: 'obstacle', obstacle: key ? 'damaged' : 'wrong-key' });
  }

  private async hear({ message }: SideEvent): Promise<void> {
    if (!message) return;
    if (await this.parts.add(message)) return this.showIfWhole();
    const status = await unsealJson(this.sealFor('status'), message, Status);
    if (status) this.tell({ type: 'status', status });
  }

  private async showIfWhole(): Promise<void> {
    const view = await this.parts.assemble();
    if (view === 'missing') return;
    this.isWhole = true;
    this.tell(typeof view === 'string' ? { type: 'obstacle', obstacle: view } : { type: 'view', view });
  }

  /** A refused login is not tried again by itself: ntfy bans an address that keeps failing. */
  private lose(cause: unknown): void {
    this.close();
    if (cause instanceof Refusal && cause.wantsLogin) {
      return this.tell({ type: 'reach', reach: this.topic.hasLogin ? 'refused-login' : 'login' });
    }
    this.next = setTimeout(() => this.connect(this.tell), cause instanceof Refusal ? LONGEST_PAUSE_MS : this.pauseMs);
    this.pauseMs = Math.min(this.pauseMs * 2, LONGEST_PAUSE_MS);
    this.tell({ type: 'reach', reach: 'offline' });
  }

  private sealFor(role: Seal['role']): Seal {
    return { key: this.key, subject: subjectOf(this.link), role };
  }
}
