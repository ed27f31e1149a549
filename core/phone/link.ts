import { isDeepStrictEqual } from 'node:util';
import type { Cancel } from '../clock';
import type { HubContext } from '../hub/context';
import { idInReplyTitle } from '../page/messages';
import { Board } from './board';
import type { Card } from './cards/card';
import type { Conversation, Hearing } from './conversation';
import type { Cursor } from './cursor';
import type { NtfyEvent } from './ntfy/client';
import { Subscription } from './ntfy/subscription';
import { Outbox } from './outbox';
import { allTopics, type Route, topicOf } from './route';
import type { Server } from './server';
import { readTap } from './taps';

const RESAVE_AFTER_MS = 3000;

/** One topic on one server: its one stream, its outbox, and the requests that have cards there. */
export class Link {
  readonly board = new Board();
  private readonly byId = new Map<string, Conversation>();
  private readonly byMark = new Map<string, Conversation>();
  private readonly outbox: Outbox;
  /** Replies whose effect could not be saved. The cursor stays behind them. */
  private readonly unsaved = new Map<string, NtfyEvent>();
  /** Replies from the page that are being unsealed. The cursor stays behind these too. */
  private readonly unsealing = new Set<string>();
  private cancelResave: Cancel | undefined;
  private stream: Subscription;
  private disposed = false;

  constructor(
    private route: Route,
    private server: Server,
    private readonly cursor: Cursor,
    private readonly hub: Pick<HubContext, 'clock' | 'log'>,
    private readonly onChange: () => void,
  ) {
    this.stream = this.subscribe();
    this.outbox = new Outbox(hub.clock, {
      // A reply could be missed if a card went out first.
      isReady: () => this.stream.isOpen,
      hasSpare: () => this.server.hasSpare(this.route),
      publish: (card) => this.publish(card),
      onChange,
    });
  }

  get isOpen(): boolean {
    return this.stream.isOpen;
  }

  /** Why nothing can go out at present. */
  get trouble(): string | undefined {
    return (this.stream.failure ?? this.outbox.failure)?.message;
  }

  get isEmpty(): boolean {
    return this.byId.size === 0;
  }

  isUsing(route: Route): boolean {
    return isDeepStrictEqual(route, this.route);
  }

  /** Carries on under another login, proxy or kind of phone. */
  use(route: Route, server: Server): void {
    this.route = route;
    if (server === this.server) return;
    this.server = server;
    this.stream.dispose();
    this.stream = this.subscribe();
    this.outbox.reset();
  }

  add(conversation: Conversation): void {
    this.byId.set(conversation.id, conversation);
    this.byMark.set(conversation.mark, conversation);
    this.stream.hurry();
    this.outbox.hurry();
    this.refresh(conversation);
  }

  remove(conversation: Conversation): void {
    this.byId.delete(conversation.id);
    this.byMark.delete(conversation.mark);
    this.outbox.remove(conversation);
  }

  /** Its request has moved on. */
  refresh(conversation: Conversation): void {
    if (this.stream.isOpen) this.pin(conversation);
    if (this.byId.has(conversation.id)) this.outbox.wake(conversation);
  }

  dispose(): void {
    this.disposed = true;
    this.stream.dispose();
    this.outbox.reset();
    this.cancelResave?.();
  }

  private subscribe(): Subscription {
    return new Subscription(this.server.client, allTopics(this.route), this.hub.clock, {
      onMessage: (message) => this.hear(message),
      onChange: () => {
        if (this.stream.isOpen) {
          for (const conversation of this.byId.values()) this.pin(conversation);
          // The stream is proof that an outage is over.
          if (this.outbox.failure?.kind === 'outage') this.outbox.reset();
          this.outbox.flush();
        }
        this.onChange();
      },
    });
  }

  private async publish(card: Card): Promise<NtfyEvent> {
    const { stream } = this;
    const heardBefore = stream.heard;
    const stored = await this.server.publish(card, this.route);
    stream.expectEcho(heardBefore);
    if (card.tag) this.board.read(card.tag, stored.time);
    return stored;
  }

  private pin(conversation: Conversation): void {
    const { entry, mark } = conversation;
    const posting = conversation.posting((ms) => this.stream.serverTime(ms));
    if (posting) this.board.post(posting);
    if (entry.state === 'closed') this.board.close(mark, this.stream.serverTime(entry.closedAt));
  }

  private hear(event: NtfyEvent): void {
    const isTap = event.topic === topicOf(this.route, 'taps');
    const pageOf = this.byId.get(idInReplyTitle(event.title ?? '') ?? '');
    if (pageOf) return void this.hearPage(event, pageOf);
    // Only a bare message was typed. Ours all have a title, so no two hubs can answer each other.
    if (!isTap && (event.title || event.tags)) return this.hearCard(event);
    if (!this.cursor.isNew(event) || this.unsaved.has(event.id)) return;
    if (this.route.page?.key) this.hub.log('ignored a reply in clear, because ENCRYPT is on');
    else if ((isTap ? this.hearTap(event) : this.hearText(event)) === 'unsaved') return this.keep(event);
    this.pass(event);
  }

  private async hearPage(event: NtfyEvent, conversation: Conversation): Promise<void> {
    if (!this.cursor.isNew(event) || this.unsealing.has(event.id)) return;
    this.unsealing.add(event.id);
    await conversation.page.hear(event.message ?? '');
    this.unsealing.delete(event.id);
    // The next hub must hear it again.
    if (this.disposed) return;
    this.refresh(conversation);
    this.pass(event);
  }

  private pass(event: NtfyEvent): void {
    this.cursor.pass(event, this.unsaved.size + this.unsealing.size > 0 ? 0 : this.stream.completeUntil);
    this.onChange();
  }

  private hearCard(event: NtfyEvent): void {
    const posting = this.board.read(event.tags?.[0] ?? '', event.time);
    const conversation = posting && this.byMark.get(posting.mark);
    if (!conversation) return;
    conversation.hearEcho(event, posting.step);
    this.refresh(conversation);
    this.onChange();
  }

  private hearTap(event: NtfyEvent): Hearing {
    const tap = readTap(event.message ?? '');
    if (!tap) this.hub.log('ignored a malformed tap');
    return tap ? this.tell(this.byId.get(tap.id), (conversation) => conversation.hearTap(tap)) : 'done';
  }

  private hearText({ topic, message = '', time, attachment }: NtfyEvent): Hearing {
    // The server puts "triggered" in place of an empty message.
    if (message === 'triggered') return 'done';
    const channel = topic === topicOf(this.route, 'side') ? 'side' : 'main';
    const to = this.board.addressee(message.trim(), time);
    if (to.kind === 'nobody') return 'done';
    return this.tell(this.byMark.get(to.mark), (conversation) => {
      if (attachment) return conversation.hearUnclear('file', channel);
      return to.kind === 'card'
        ? conversation.hearText({ ...to, hasCode: to.text !== message.trim() }, channel)
        : conversation.hearUnclear(to.why, channel);
    });
  }

  /** With no conversation, the reply is for another machine. */
  private tell(conversation: Conversation | undefined, hear: (conversation: Conversation) => Hearing): Hearing {
    if (!conversation) return 'done';
    const hearing = hear(conversation);
    this.refresh(conversation);
    return hearing;
  }

  private keep(event: NtfyEvent): void {
    this.unsaved.set(event.id, event);
    this.cancelResave ??= this.hub.clock.at(this.hub.clock.now() + RESAVE_AFTER_MS, () => {
      const replies = [...this.unsaved.values()];
      this.unsaved.clear();
      this.cancelResave = undefined;
      for (const reply of replies) this.hear(reply);
    });
  }
}
