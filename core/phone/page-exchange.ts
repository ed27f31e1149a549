import * as z from 'zod/mini';
import type { HubContext } from '../hub/context';
import type { Entry } from '../hub/request-book';
import { Knock, Reply, type Status } from '../page/messages';
import { endingOf, unpackAnswer } from '../page/replies';
import type { Receipt } from '../requests/outcome';
import { jsonBytes, unsealJson } from '../sealing/sealing';
import { PagePacket, sealFor, sideParcel } from './cards/page';
import { line } from './cards/phrases';
import type { Letter } from './outbox';
import type { Route } from './route';

/** What the answer page was given for one request, and what it has been told since. */
export const PageProgress = z.object({
  digest: z.string(),
  canApprove: z.boolean(),
  /** The attempts that have had their one hearing. */
  heard: z.array(z.string()),
  winner: z.optional(z.string()),
  toldEnding: z.boolean(),
  /** In these words. An answer that was only sent gets new ones. */
  toldAs: z.optional(z.string()),
  /** Where the card has Approve, most people never open the page. It costs no message until one knocks. */
  onCall: z.optional(z.enum(['unopened', 'knocked', 'served'])),
});
export type PageProgress = z.infer<typeof PageProgress>;

export interface PageSeat extends Pick<HubContext, 'log' | 'requests'> {
  route: Route;
  entry(): Entry;
  progress(): PageProgress | undefined;
  keep(progress: PageProgress): void;
}

/** Without ENCRYPT, whoever reads the topic can seal a reply, and must not be able to spend the quota through us. */
const MOST_REFUSALS = 10;
const FromPage = z.union([Reply, Knock]);
const DESK_ONLY: Receipt = { result: 'refused', problem: 'This can be approved only at the desk.' };

/** Hears the phone's page, and tells it what became of its request. */
export class PageExchange {
  private readonly refusals: Status[] = [];
  private hasGivenWay = false;

  constructor(private readonly seat: PageSeat) {}

  async hear(sealed: string): Promise<void> {
    const { seat } = this;
    const { id, body } = seat.entry().request;
    const { digest } = seat.progress() ?? {};
    const reply = digest && (await unsealJson(sealFor(seat.entry(), seat.route, digest, 'reply'), sealed, FromPage));
    const progress = seat.progress();
    if (!reply || !progress) return seat.log('ignored a reply with a wrong seal', { request: id });
    if ('knock' in reply) return progress.onCall === 'unopened' ? this.note({ onCall: 'knocked' }) : undefined;
    const { attempt } = reply;
    if (progress.heard.includes(attempt)) return seat.log('ignored a repeated reply', { request: id });

    const answer = unpackAnswer(body, reply.answer);
    const isAllowed = progress.canApprove || answer.status === 'denied' || answer.status === 'dismissed';
    const receipt = isAllowed ? seat.requests.answer(id, answer, 'phone') : DESK_ONLY;
    if (receipt.result !== 'accepted') seat.log(`a reply from the page was ${receipt.result}`, { request: id });
    if (receipt.result !== 'accepted' && progress.heard.length >= MOST_REFUSALS) return;
    if (receipt.result === 'refused')
      this.refusals.push({ state: 'refused', attempt, problem: line(receipt.problem, 300) });
    const winner = receipt.result === 'accepted' ? attempt : progress.winner;
    seat.keep({ ...progress, heard: [...progress.heard, attempt], winner });
    this.hasGivenWay = false;
  }

  /** A page that has knocked or replied is waiting, so what it is owed never gives way to the quota. */
  nextLetter(mayGiveWay: boolean): Letter | undefined {
    const entry = this.seat.entry();
    const progress = this.seat.progress();
    if (!progress) return undefined;
    const isWaiting = progress.onCall === 'knocked' || progress.heard.length > 0;
    if (progress.onCall === 'unopened' && !isWaiting) return undefined;
    const letterOf = (status: Status, onTaken: () => void, onDropped: () => void): Letter => {
      const under = sealFor(entry, this.seat.route, progress.digest, 'status');
      return { card: sideParcel(entry, { under, bytes: jsonBytes(status) }), onTaken, onDropped };
    };
    const { route } = this.seat;
    if (entry.state === 'open' && progress.onCall === 'knocked' && route.page) {
      const settle = (): void => this.note({ onCall: 'served' });
      return { card: new PagePacket(entry, route, route.page).part(1, 0), onTaken: settle, onDropped: settle };
    }
    if (entry.state === 'open') {
      const [refusal] = this.refusals;
      const settle = (): unknown => this.refusals.shift();
      return refusal && letterOf(refusal, settle, settle);
    }
    const ending = endingOf(entry.outcome, progress.winner);
    const isTold =
      progress.toldEnding && (progress.heard.length === 0 || (progress.toldAs ?? ending.words) === ending.words);
    if (isTold || this.hasGivenWay || (!mayGiveWay && !isWaiting)) return undefined;
    return letterOf(
      { ...ending, words: line(ending.words, 300) },
      () => this.note({ toldEnding: true, toldAs: ending.words }),
      () => (this.hasGivenWay = true),
    );
  }

  /** A reply may have been heard while a letter was under way, so the progress is read anew. */
  private note(change: Partial<PageProgress>): void {
    const progress = this.seat.progress();
    if (progress) this.seat.keep({ ...progress, ...change });
  }
}
