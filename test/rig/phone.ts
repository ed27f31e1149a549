import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import { setTimeout as sleep } from 'node:timers/promises';
import { onCleanup } from './cleanup';
import { cutByFirebase } from './firebase';
import { assertLoopback } from './loopback';
import { accepted, type Ntfy, type NtfyAction, type NtfyEvent } from './ntfy';
import { matches, type Pattern, until } from './until';

/**
 * - `android`: Firebase cuts long messages; cards are updated in place; it can type.
 * - `ios`: an update is a second card, a clear or delete is a blank one; it cannot type.
 * - `browser`: ntfy's web app, which shows all, updates and types.
 */
export type PhoneMode = 'android' | 'ios' | 'browser';

/** A pattern is looked for in the title and the message. */
export type CardFilter = Pattern | ((card: Card) => boolean);

/** A scripted phone, subscribed to the server's topic. */
export async function startPhone(ntfy: Ntfy, mode: PhoneMode = 'android', topic = ntfy.topic): Promise<Phone> {
  const { phoneLogin } = ntfy;
  const login: Record<string, string> = phoneLogin
    ? { Authorization: `Basic ${btoa(`${phoneLogin.user}:${phoneLogin.password}`)}` }
    : {};
  const phone = new Phone(`${ntfy.url}/${topic}`, mode, login);
  ntfy.phones.push(phone);
  return phone.subscribe();
}

export class Phone {
  /** What the app lists now, oldest first. */
  readonly cards: Card[] = [];
  /** All that arrived, in order and as the server sent it. */
  readonly events: NtfyEvent[] = [];
  private readonly handedOut = new Set<Card>();
  private readonly closed = new AbortController();
  private connected = false;
  private failure: unknown;

  constructor(
    readonly url: string,
    readonly mode: PhoneMode,
    readonly login: Record<string, string>,
  ) {}

  /** Waits for a listed card that matches and that no earlier call returned. An update counts as a new card. */
  async nextCard(filter: CardFilter = '', timeoutMs?: number): Promise<Card> {
    const fits = typeof filter === 'function' ? filter : (card: Card) => matches(card.text, filter);
    const take = () => {
      const card = this.cards.find((each) => !this.handedOut.has(each) && fits(each));
      if (card) this.handedOut.add(card);
      return card;
    };
    const seen = () => this.cards.map(({ text, buttons }) => ({ text, buttons }));
    return until(`a new card matching ${String(filter) || 'anything'}`, take, { timeoutMs, seen });
  }

  /** Waits for a new card with this button, and taps it. */
  async tap(label: string, timeoutMs?: number): Promise<Card> {
    const hasButton = Object.assign((card: Card) => card.buttons.includes(label), { toString: () => `[${label}]` });
    const card = await this.nextCard(hasButton, timeoutMs);
    await card.tap(label);
    return card;
  }

  /** Sends text from the message bar. */
  async type(text: string): Promise<void> {
    if (this.mode === 'ios') throw new Error('The iOS app has no message bar');
    await accepted(await fetch(this.url, { method: 'POST', headers: this.login, body: text }));
  }

  async subscribe(): Promise<this> {
    assertLoopback(this.url);
    onCleanup(() => this.closed.abort());
    void this.stayConnected();
    await until(`a subscription to ${this.url}`, () => this.connected, { seen: () => this.failure });
    return this;
  }

  private async stayConnected(): Promise<void> {
    const { signal } = this.closed;
    while (!signal.aborted) {
      try {
        const response = await accepted(await fetch(`${this.url}/json?since=all`, { headers: this.login, signal }));
        const input = Readable.fromWeb(response.body as ReadableStream).on('error', () => {});
        for await (const line of createInterface({ input })) this.receive(JSON.parse(line));
      } catch (error) {
        this.failure = error;
      }
      await sleep(100);
    }
  }

  private receive(event: NtfyEvent): void {
    this.connected = true;
    if (!event.event.startsWith('message') || this.events.some(({ id }) => id === event.id)) return;
    this.events.push(event);
    const card = new Card(event, this);
    const earlier = this.mode === 'ios' ? -1 : this.cards.findIndex((each) => each.sequenceId === card.sequenceId);
    if (earlier < 0) {
      if (event.event === 'message' || this.mode === 'ios') this.cards.push(card);
    } else if (event.event === 'message') this.cards[earlier] = card;
    else if (event.event === 'message_delete') this.cards.splice(earlier, 1);
    else this.cards[earlier]!.dismissed = true;
  }
}

/** One version of a card. Its buttons keep working after an update, which is how to tap late or twice. */
export class Card {
  readonly sequenceId: string;
  readonly title: string;
  /** As shown, so after any cut. `event.message` is what was sent. */
  readonly message: string;
  readonly text: string;
  readonly priority: number;
  readonly buttons: string[];
  /** Gone from the notification shade, though still listed in the app. */
  dismissed = false;

  constructor(
    readonly event: NtfyEvent,
    private readonly phone: Phone,
  ) {
    this.sequenceId = event.sequence_id ?? event.id;
    this.title = event.title ?? '';
    this.message = phone.mode === 'android' ? cutByFirebase(event) : (event.message ?? '');
    this.text = `${this.title}\n${this.message}`;
    this.priority = event.priority ?? 3;
    this.buttons = (event.actions ?? []).map(({ label }) => label);
  }

  /** Taps an `http` button. As in the apps, the request carries no login. */
  async tap(label: string): Promise<void> {
    const { url, method = 'POST', headers, body, clear } = this.button(label, 'http');
    assertLoopback(url);
    await accepted(await fetch(url, { method, headers, body }));
    if (clear && this.phone.mode === 'android') this.dismissed = true;
  }

  /** Taps a `view` button that leads to a topic, and returns ntfy's web app showing it. */
  open(label: string): Promise<Phone> {
    return new Phone(this.link(label).replace(/[?#].*/, ''), 'browser', this.phone.login).subscribe();
  }

  /** Where a `view` button leads. */
  link(label: string): string {
    return this.button(label, 'view').url;
  }

  private button(label: string, kind: string): NtfyAction {
    const button = this.event.actions?.find((each) => each.label === label);
    if (!button) throw new Error(`No button "${label}" among [${this.buttons.join(', ')}] on: ${this.text}`);
    if (button.action !== kind) throw new Error(`"${label}" is a ${button.action} button, not ${kind}`);
    return button;
  }
}
