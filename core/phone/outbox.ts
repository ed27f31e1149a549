import type { Clock } from '../clock';
import type { Card } from './cards/card';
import { Backoff } from './ntfy/backoff';
import type { NtfyEvent } from './ntfy/client';
import { NtfyFailure } from './ntfy/failure';

export interface Letter {
  card: Card;
  onTaken(stored: NtfyEvent): void;
  /** It will not be sent: the server refuses it for good, or else it gave way to the quota. */
  onDropped(failure?: NtfyFailure): void;
}

/** Letters are made only when their turn comes, so none is out of date after a wait. */
export interface Sender {
  /** The next message that its request cannot do without. */
  nextCard(): Letter | undefined;
  /** The next that may give way. */
  nextReceipt(): Letter | undefined;
}

export interface Carrier {
  isReady(): boolean;
  hasSpare(): Promise<boolean>;
  publish(card: Card): Promise<NtfyEvent>;
  onChange(): void;
}

/** Sends one topic's messages one at a time, requests first, under one back-off. */
export class Outbox {
  private readonly withCards = new Set<Sender>();
  private readonly withReceipts = new Set<Sender>();
  private readonly backoff: Backoff;
  private isSending = false;

  constructor(
    clock: Clock,
    private readonly carrier: Carrier,
  ) {
    this.backoff = new Backoff(clock, () => this.flush());
  }

  get failure(): NtfyFailure | undefined {
    return this.backoff.failure;
  }

  /** The sender may have something to send. */
  wake(sender: Sender): void {
    this.withCards.add(sender);
    this.withReceipts.add(sender);
    this.flush();
  }

  remove(sender: Sender): void {
    this.withCards.delete(sender);
    this.withReceipts.delete(sender);
  }

  hurry(): void {
    this.backoff.hurry();
  }

  /** Ends any pause, as after a change of settings. */
  reset(): void {
    this.backoff.reset();
  }

  flush(): void {
    if (this.isSending) return;
    this.isSending = true;
    void this.sendAll();
  }

  private async sendAll(): Promise<void> {
    // The asker hears of an outcome before its receipt is made.
    await new Promise((resolve) => setImmediate(resolve));
    while (!this.backoff.isPaused && this.carrier.isReady()) {
      const card = firstLetter(this.withCards, (sender) => sender.nextCard());
      const letter = card ?? firstLetter(this.withReceipts, (sender) => sender.nextReceipt());
      if (!letter) {
        // Not sooner: against a rate limit, the pauses must go on growing while a backlog lasts.
        this.backoff.reset();
        this.carrier.onChange();
        break;
      }
      if (card || (await this.carrier.hasSpare())) await this.send(letter);
      else letter.onDropped();
      this.carrier.onChange();
    }
    this.isSending = false;
  }

  private async send(letter: Letter): Promise<void> {
    try {
      letter.onTaken(await this.carrier.publish(letter.card));
      this.backoff.failure = undefined;
    } catch (error) {
      if (!(error instanceof NtfyFailure)) throw error;
      if (error.kind === 'message') letter.onDropped(error);
      else if (this.carrier.isReady()) this.backoff.fail(error);
    }
  }
}

function firstLetter(senders: Set<Sender>, next: (sender: Sender) => Letter | undefined): Letter | undefined {
  for (const sender of senders) {
    const letter = next(sender);
    senders.delete(sender);
    if (!letter) continue;
    // To the back, so that a card that keeps failing holds up no other.
    senders.add(sender);
    return letter;
  }
  return undefined;
}
