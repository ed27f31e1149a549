import type { Snapshot } from '../../core/hub/snapshot';
import { unpackSnapshot } from '../../core/hub/snapshot-updates';
import type { FromView, ToView } from '../../core/inbox/messages';
import { Listeners } from '../../core/listeners';
import type { Answer, Outcome, Receipt } from '../../core/requests/outcome';
import { describeOrigin, describeOutcome, describeRefusal, summarize } from '../../core/requests/wording';
import { type Draft, EMPTY_DRAFT } from '../form/draft';

type Drafts = Record<string, Draft>;

/** The editor keeps the state while the view is hidden, and across a reload. */
export interface EditorApi {
  postMessage(message: FromView): void;
  getState(): Drafts | undefined;
  setState(drafts: Drafts): void;
}

/** All that the inbox draws: the extension's last word, and what the user has done here since. */
export class InboxStore {
  readonly changed = new Listeners();
  snapshot: Snapshot | undefined;
  trouble: string | undefined;
  isSetUp = true;
  /** For screen readers. */
  announcement = '';
  /** A request that the extension wants focused, until that is done. */
  wanted: string | undefined;
  /** A request with a draft stays in its place when another surface closes it, to say who won. */
  readonly drafts: Map<string, Draft>;
  /** Answers that are on their way, or were accepted and are not in the snapshot yet. */
  readonly sent = new Set<string>();
  readonly refusals = new Map<string, string>();
  private clockOffset = 0;

  constructor(private readonly editor: EditorApi) {
    this.drafts = new Map(Object.entries(editor.getState() ?? {}));
  }

  now(): number {
    return Date.now() + this.clockOffset;
  }

  send(message: FromView): void {
    this.editor.postMessage(message);
  }

  receive(message: ToView): void {
    switch (message.type) {
      case 'state':
        this.trouble = message.trouble;
        this.isSetUp = message.isSetUp;
        this.clockOffset = message.now - Date.now();
        this.replaceSnapshot(unpackSnapshot(this.snapshot, message.update));
        break;
      case 'receipt':
        this.settle(message.id, message.receipt);
        break;
      case 'focus':
        this.wanted = message.id;
        break;
    }
    this.changed.emit();
  }

  answer(id: string, answer: Answer): void {
    if (this.sent.has(id)) return;
    this.sent.add(id);
    this.refusals.delete(id);
    this.send({ type: 'answer', id, answer });
    this.changed.emit();
  }

  keepDraft(id: string, draft: Draft | undefined): void {
    if (draft) this.drafts.set(id, draft);
    else this.drafts.delete(id);
    this.editor.setState(Object.fromEntries(this.drafts));
    this.changed.emit();
  }

  private settle(id: string, receipt: Receipt): void {
    if (receipt.result === 'accepted') return this.keepDraft(id, undefined);
    this.sent.delete(id);
    this.refusals.set(id, describeRefusal(receipt));
    this.keepDraft(id, this.drafts.get(id) ?? EMPTY_DRAFT);
  }

  private replaceSnapshot(next: Snapshot): void {
    if (this.snapshot) this.announcement = describeChange(this.snapshot, next) || this.announcement;
    this.snapshot = next;
    // The receipt is lost if the view is hidden while an answer is on its way.
    for (const { request, outcome } of next.recent) {
      const draft = this.drafts.get(request.id);
      if (draft && !this.refusals.has(request.id) && isSentIn(outcome, draft)) this.keepDraft(request.id, undefined);
    }
    // With no hub the list is empty, but its requests will be back.
    if (this.trouble) return;
    const known = new Set(
      [...next.open, ...(next.followUps ?? []), ...next.recent.map(({ request }) => request)].map(({ id }) => id),
    );
    for (const id of this.drafts.keys()) if (!known.has(id)) this.keepDraft(id, undefined);
    for (const ids of [this.sent, this.refusals]) {
      for (const id of ids.keys()) if (!known.has(id)) ids.delete(id);
    }
  }
}

function isSentIn(outcome: Outcome, draft: Draft): boolean {
  if (outcome.status === 'denied') return outcome.surface === 'editor' && outcome.reason === draft.reason?.trim();
  if (outcome.status !== 'answered' || outcome.surface !== 'editor') return false;
  return Object.entries(draft.replies).every(([index, { picked, typed }]) =>
    (picked.length > 0 ? picked : [typed.trim()]).every((choice) => outcome.answers[Number(index)]?.includes(choice)),
  );
}

function describeChange(before: Snapshot, now: Snapshot): string {
  const wasOpen = new Set(before.open.map(({ id }) => id));
  const arrived = now.open.findLast(({ id }) => !wasOpen.has(id));
  const closed = now.recent.find(({ request }) => wasOpen.has(request.id));
  return [
    closed && `${describeOutcome(closed.outcome)}: ${summarize(closed.request, 80)}`,
    arrived && `New request from ${describeOrigin(arrived.origin)}: ${summarize(arrived, 80)}`,
  ]
    .filter(Boolean)
    .join(' ');
}
