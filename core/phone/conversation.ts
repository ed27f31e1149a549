import type { Words } from '../attention/wording';
import { hexDigest } from '../digest';
import { messageOf } from '../errors';
import type { HubContext } from '../hub/context';
import { type Entry, isUnansweredFollowUp } from '../hub/request-book';
import { isFollowUp } from '../requests/follow-up';
import type { Answer } from '../requests/outcome';
import type { RequestBody } from '../requests/request';
import { describeOutcome, describeRefusal } from '../requests/wording';
import { closedTag, openTag, type Posting } from './board';
import { approvalDeck } from './cards/approval';
import { type Card, hasApprove } from './cards/card';
import { type Deck, type Sitting, withNote } from './cards/deck';
import { followUpDeck, howToFollowUp } from './cards/follow-up';
import { noticeCard, outcomeNote } from './cards/notices';
import { PagePacket } from './cards/page';
import { questionDeck } from './cards/question';
import { howToAnswer, isOnRecord, type Move, moveOfTap, moveOfText, questionAt } from './moves';
import type { NtfyEvent } from './ntfy/client';
import type { Letter, Sender } from './outbox';
import { PageExchange } from './page-exchange';
import type { Progress, Standing } from './progress';
import type { Route } from './route';
import { buttonBody, isGenuine, type Tap } from './taps';

/** `unsaved` means that the reply must be offered again. */
export type Hearing = 'done' | 'unsaved';

export interface Surroundings extends Pick<HubContext, 'clock' | 'log' | 'requests'> {
  /** With `save`, it throws unless the progress will outlive this hub. */
  keep(progress: Progress, how: 'save' | 'trySave'): void;
  freshCode(): string;
  /** From TITLE_ and MESSAGE_QUESTION or _APPROVAL. */
  ownWords(): { title?: string; note: string };
  /** For a follow-up: the done ping that its card stands for. */
  donePing(): Words | undefined;
}

/** Whoever can write to the topic must not be able to spend the quota through us. */
const MOST_HINTS = 3;

const USE_THE_PAGE = 'Tap Open to answer all of its questions.';

const UNCLEAR = {
  'no-code': 'That could be meant for more than one card, so start with the code of the right one.',
  'unknown-code': 'That code does not name one card.',
  file: 'That was too long, and arrived as a file.',
};

/** One request on the phone: which cards it needs next, and what each reply does to it. */
export class Conversation implements Sender {
  readonly id: string;
  readonly mark: string;
  readonly page: PageExchange;
  /** Why this step's card will never be sent. */
  refusal: string | undefined;
  /** What is left of this step's cards. The main one is last. */
  private unsent: Card[] | undefined;
  private readonly hints: Card[] = [];
  private readonly lateNotes: Card[] = [];
  /** The last hub stopped between saving an answer and showing it, so that very reply may be heard again. */
  private mayHearAgain: boolean;

  constructor(
    /** Replaced when the request closes. */
    public entry: Entry,
    private readonly route: Route,
    private progress: Progress,
    private readonly around: Surroundings,
  ) {
    this.id = entry.request.id;
    this.mark = hexDigest(entry.nonce, 8);
    this.mayHearAgain = progress.standing.some(({ step }) => entry.state === 'closed' || step < this.step);
    this.page = new PageExchange({
      ...around,
      route,
      entry: () => this.entry,
      progress: () => this.progress.page,
      keep: (page) => this.note({ page }),
    });
  }

  /** Whether the server has taken the card that now waits for an answer. */
  get isShown(): boolean {
    const { current } = this.progress;
    return current?.step === this.step && current.shownAt !== undefined;
  }

  /** For the board, which cannot count on the server's cache to hold the card. */
  posting(serverTime: (ms: number) => number): Posting | undefined {
    const { step, code, shownAt } = this.progress.current ?? {};
    if (step === undefined || code === undefined || shownAt === undefined) return undefined;
    return { mark: this.mark, step, code, shownAt, expiresAt: serverTime(this.entry.request.expiresAt) + 1 };
  }

  nextCard(): Letter | undefined {
    if (this.entry.state === 'closed' || this.isShown || this.refusal)
      return this.page.nextLetter(false) ?? firstOf(this.hints);
    try {
      this.unsent ??= this.deal();
    } catch (error) {
      // One request's text must not stop the others' cards, on this hub and on each that resumes it.
      this.refusal = `Its card could not be made (${messageOf(error)}). Answer it at the desk.`;
      return undefined;
    }
    const [card] = this.unsent;
    if (!card) return undefined;
    const { step, unsent } = this;
    const { code = '', subject = '' } = this.progress.current ?? {};
    const secondsLeft = (this.entry.request.expiresAt - this.around.clock.now()) / 1000;
    return {
      card: unsent.length === 1 ? { ...card, tag: openTag(this.mark, step, code, secondsLeft) } : card,
      onTaken: (stored) => this.noteTaken(card, unsent, { step, subject }, stored),
      onDropped: (failure) => {
        if (this.mustRetreat(card)) this.retreat();
        else this.refusal = failure?.message;
      },
    };
  }

  nextReceipt(): Letter | undefined {
    const toPage = this.page.nextLetter(true);
    if (toPage) return toPage;
    const { entry, progress } = this;
    const isDue = ({ step, inPlace }: Standing): boolean => entry.state === 'closed' || (inPlace && step < this.step);
    const outcome = entry.state === 'closed' ? entry.outcome : undefined;
    const lead = outcome ? describeOutcome(outcome) : 'Answered from the phone';
    const due = progress.standing.findLast(isDue) ?? progress.provisional?.findLast(({ said }) => said !== lead);
    if (!due || isUnansweredFollowUp(entry)) return firstOf(this.lateNotes);
    const note = outcome ? outcomeNote(outcome, entry.request.body) : (progress.answers[due.step] ?? []).join(', ');
    const card: Card = {
      ...noticeCard(lead, note, due.subject, entry.request.origin),
      channel: due.channel,
      loud: due.channel === 'main' && outcome && 'delivery' in outcome && outcome.delivery === 'failed',
      sequenceId: due.sequenceId,
      tag: outcome && due.channel === 'main' ? closedTag(this.mark) : undefined,
    };
    const mayChange = outcome && (entry.request.call?.dialog === 'racing' || isFollowUp(entry.request));
    const settle = (): void => {
      const { standing, provisional = [] } = this.progress;
      const others = provisional.filter((each) => each !== due);
      this.note({
        standing: standing.filter((each) => each !== due),
        provisional: mayChange ? [...others, { ...due, said: lead }] : undefined,
      });
    };
    return { card, onTaken: settle, onDropped: settle };
  }

  /** The stream shows a card of ours, so the server took it, even if its answer to us was lost. */
  hearEcho(event: NtfyEvent, step: number): void {
    // The last hub sent it, and was killed before it could note that.
    if (!this.unsent && !this.isShown && this.entry.state === 'open' && this.progress.current?.step === this.step) {
      this.nextCard();
    }
    const { unsent = [], progress } = this;
    const [card, more] = unsent;
    // After a cut, the echo may be that of the card which this one replaces.
    if (!card || more || progress.current?.step !== step || (progress.wasCut && card.message !== event.message)) return;
    this.noteTaken(card, unsent, { step, subject: progress.current.subject }, event);
  }

  hearTap(tap: Tap): Hearing {
    const { nonce, request } = this.entry;
    const move = isGenuine(nonce, this.route.topic, tap) && moveOfTap(tap.choice, questionAt(request.body, tap.step));
    if (!move) {
      this.around.log('ignored a tap with a wrong nonce', { request: this.id });
      return 'done';
    }
    if (this.progress.wasCut && move.kind === 'decide' && move.answer.status === 'approved') {
      return this.play({ kind: 'hint', advice: 'The server cut that card. Approve it at the desk.' }, tap.step, 'main');
    }
    return this.play(move, tap.step, 'main');
  }

  hearText(
    { text, step, hasCode }: { text: string; step: number; hasCode: boolean },
    channel: Card['channel'],
  ): Hearing {
    // A stray word must never become an agent's instruction.
    if (isFollowUp(this.entry.request) && !hasCode) return this.hint(howToFollowUp(this.code), channel);
    if (this.isForPageAlone) return this.play({ kind: 'hint', advice: USE_THE_PAGE }, step, channel);
    return this.play(moveOfText(text, this.code, questionAt(this.entry.request.body, step)), step, channel);
  }

  /** For text that answers nothing, on behalf of all the cards on the topic. */
  hearUnclear(why: keyof typeof UNCLEAR, channel: Card['channel']): Hearing {
    const how = this.isForPageAlone
      ? USE_THE_PAGE
      : howToAnswer(this.code, questionAt(this.entry.request.body, this.step));
    return this.play({ kind: 'hint', advice: `${UNCLEAR[why]} The newest is below. ${how}` }, this.step, channel);
  }

  private get step(): number {
    return this.progress.answers.length;
  }

  /** With the page, several questions are answered in one go, and not a card at a time. */
  private get isForPageAlone(): boolean {
    return this.route.page !== undefined && questionAt(this.entry.request.body, 1) !== undefined;
  }

  private get code(): string {
    return this.progress.current?.code ?? '';
  }

  private play(move: Move, step: number, channel: Card['channel']): Hearing {
    const { body } = this.entry.request;
    const outcome = this.entry.state === 'closed' ? this.entry.outcome : undefined;
    if (this.mayHearAgain && isOnRecord(move, step, this.progress.answers, outcome)) {
      this.mayHearAgain = false;
      return 'done';
    }
    if (outcome || step < this.step) return this.tellLate(step, channel);
    if (step > this.step) return 'done';
    if (move.kind === 'hint') return this.hint(move.advice, channel);
    if (move.kind === 'decide') return this.decide(move.answer, channel);
    const answers = [...this.progress.answers, move.chosen];
    if (!questionAt(body, answers.length)) return this.decide({ status: 'answered', answers }, channel);
    try {
      this.around.keep({ ...this.progress, answers }, 'save');
    } catch (error) {
      return this.postpone(messageOf(error), channel);
    }
    this.progress = { ...this.progress, answers };
    this.unsent = undefined;
    this.refusal = undefined;
    return 'done';
  }

  private decide(answer: Answer, channel: Card['channel']): Hearing {
    const receipt = this.around.requests.answer(this.id, answer, 'phone');
    if (receipt.result === 'refused') return this.postpone(receipt.problem, channel);
    return receipt.result === 'late' ? this.tellLate(this.step, channel) : 'done';
  }

  private postpone(problem: string, channel: Card['channel']): Hearing {
    if (this.progress.hints === 0) this.hint(`${problem} Your answer is kept, and counts once that is done.`, channel);
    return 'unsaved';
  }

  private hint(advice: string, channel: Card['channel']): Hearing {
    this.around.log('a reply answered nothing', { request: this.id });
    if (this.progress.hints >= MOST_HINTS) return 'done';
    this.note({ hints: this.progress.hints + 1 });
    this.hints.push({ ...this.notice('Not answered yet', advice), channel, loud: true });
    return 'done';
  }

  private tellLate(step: number, channel: Card['channel']): Hearing {
    const { entry, progress } = this;
    this.around.log('a reply came late', { request: this.id });
    if (progress.toldLate.includes(step)) return 'done';
    this.note({ toldLate: [...progress.toldLate, step] });
    const note =
      entry.state === 'closed'
        ? describeRefusal({ result: 'late', outcome: entry.outcome })
        : `Question ${step + 1} is already answered. This one waits:`;
    this.lateNotes.push({ ...this.notice('That reply changed nothing', note), channel });
    return 'done';
  }

  private notice(lead: string, note: string): Card {
    return noticeCard(lead, note, this.progress.current?.subject ?? '', this.entry.request.origin);
  }

  /** Composes this step's cards, and saves its code before any of them is shown. */
  private deal(): Card[] {
    const { id, step, route, progress } = this;
    const { nonce, request } = this.entry;
    const code = progress.current?.step === step ? progress.current.code : this.around.freshCode();
    const sign = (choice: string): string => buttonBody(nonce, route.topic, { id, step, choice });
    const page = route.page && new PagePacket(this.entry, route, route.page);
    const { title, note } = this.around.ownWords();
    const sitting = { origin: request.origin, route, code, sign, ownTitle: title, page };
    const done = this.around.donePing();
    const plain = done ? followUpDeck(done, sitting) : deckOf(request.body, step, sitting, progress.wasCut);
    if (!plain) return [];
    const worded = done ? plain : withNote(plain, note, route);
    const deck = page?.attachTo(worded) ?? { ...worded, use: 'none' };
    const onCall = deck.use === 'on-call' ? (progress.page?.onCall ?? 'unopened') : undefined;
    const given =
      page && deck.use !== 'none' ? { digest: page.digest, canApprove: page.canApprove, onCall } : undefined;
    this.note({
      current: { step, code, subject: deck.subject },
      page: given && { heard: [], toldEnding: false, ...progress.page, ...given },
    });
    const cards = [...deck.support, deck.main];
    return cards.map((card, index) => ({ ...card, sequenceId: `${id}-${step}-${cards.length - 1 - index}` }));
  }

  private noteTaken(card: Card, unsent: Card[], about: Pick<Standing, 'step' | 'subject'>, stored: NtfyEvent): void {
    if (unsent[0] !== card) return;
    unsent.shift();
    const { channel, sequenceId = '' } = card;
    const { current, standing } = this.progress;
    const isMain = unsent.length === 0;
    const inPlace = stored.sequence_id !== undefined && (channel === 'side' || this.route.os === 'android');
    const stands = isMain || (inPlace && card.buttons.length > 0);
    const others = standing.filter((each) => each.sequenceId !== sequenceId && (each.inPlace || !isMain));
    const isCut = stored.message !== card.message && this.mustRetreat(card);
    this.note({
      standing: stands ? [...others, { ...about, channel, sequenceId, inPlace }] : others,
      current: isMain && !isCut && current?.step === about.step ? { ...current, shownAt: stored.time } : current,
    });
    if (!isCut) return;
    this.retreat();
    if (!isMain)
      this.hints.push({ ...this.notice('Approve it at the desk', 'The server cut this card.'), channel, sequenceId });
  }

  /** A server with a smaller size limit than usual cannot show this command, but can still carry a Deny. */
  private mustRetreat(card: Card): boolean {
    return this.entry.request.body.kind === 'approval' && hasApprove(card);
  }

  private retreat(): void {
    this.note({ wasCut: true });
    this.unsent = undefined;
  }

  private note(change: Partial<Progress>): void {
    this.progress = { ...this.progress, ...change };
    this.around.keep(this.progress, 'trySave');
  }
}

function deckOf(body: RequestBody, step: number, sitting: Sitting, wasCut: boolean): Deck | undefined {
  if (body.kind === 'approval') return approvalDeck(body, sitting, wasCut);
  const question = body.questions[step];
  return question && questionDeck(body, step, question, sitting);
}

function firstOf(queue: Card[]): Letter | undefined {
  const [card] = queue;
  return card && { card, onTaken: () => queue.shift(), onDropped: () => queue.shift() };
}
