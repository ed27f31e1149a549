/** A card that waits for an answer. Times are seconds by the server's clock. */
export interface Posting {
  /** Names its request among those of every machine on the topic. */
  mark: string;
  step: number;
  code: string;
  shownAt: number;
  expiresAt: number;
}

/** Whom typed text is for. Every machine reads the same cards, so all name the same request, and only its hub acts. */
export type Addressee =
  | { kind: 'card'; mark: string; step: number; text: string }
  | { kind: 'unclear'; mark: string; why: 'no-code' | 'unknown-code' }
  | { kind: 'nobody' };

/** No letter that makes a common word with two digits (x86, p99, v22), and no digit that looks like a letter. */
const LETTERS = 'bdgjknqrtwyz';
const DIGITS = '23456789';
const CODE = `[${LETTERS}][${DIGITS}]{2,3}`;
const CODED_TEXT = new RegExp(`^#?(${CODE})(?:[\\s:,.]+|$)`, 'i');
const TAG = new RegExp(`^tb-([0-9a-f]{8})(?:-(\\d)-(${CODE})-(\\d{1,7}))?$`);
/** Text without a code may be meant for a card that closed this lately. */
const JUST_CLOSED_SECONDS = 60;
const MOST_REQUESTS = 2000;

interface Thread {
  postings: Posting[];
  closedAt: number;
}

export function openTag(mark: string, step: number, code: string, secondsLeft: number): string {
  return `tb-${mark}-${step}-${code}-${Math.max(0, Math.ceil(secondsLeft))}`;
}

export function closedTag(mark: string): string {
  return `tb-${mark}`;
}

/** What the topic shows, other machines' cards included. The order in which it hears of them does not matter. */
export class Board {
  private readonly threads = new Map<string, Thread>();
  private readonly codes = new Set<string>();

  /** Takes in a card's tag. Returns the posting, if it announces one. */
  read(tag: string, time: number): Posting | undefined {
    const [, mark, step, code, secondsLeft] = TAG.exec(tag) ?? [];
    if (mark && !code) this.close(mark, time);
    if (!mark || !code) return undefined;
    const posting = { mark, step: Number(step), code, shownAt: time, expiresAt: time + Number(secondsLeft) };
    this.post(posting);
    return posting;
  }

  post(posting: Posting): void {
    const { postings } = this.threadOf(posting.mark);
    const known = postings.find(({ step }) => step === posting.step);
    if (known) known.shownAt = Math.min(known.shownAt, posting.shownAt);
    else postings.push({ ...posting });
    this.codes.add(posting.code);
  }

  close(mark: string, time: number): void {
    const thread = this.threadOf(mark);
    thread.closedAt = Math.min(thread.closedAt, time);
  }

  /** A code that no card here has. `pick(n)` draws a whole number below n. */
  freshCode(pick: (below: number) => number): string {
    const draw = (from: string): string => from.charAt(pick(from.length));
    for (let tries = 0; ; tries++) {
      const code = draw(LETTERS) + draw(DIGITS) + draw(DIGITS) + (tries < 8 ? '' : draw(DIGITS));
      if (!this.codes.has(code) || tries > 100) return code;
    }
  }

  /** Judges by what the topic showed at `time`, since text can be replayed long after it was typed. */
  addressee(typed: string, time: number): Addressee {
    const seen = [...this.threads.values()].flatMap(({ postings, closedAt }) => {
      const shown = postings.filter(({ shownAt }) => shownAt <= time).toSorted((a, b) => b.step - a.step);
      return shown[0] ? [{ ...shown[0], shown, endsAt: Math.min(closedAt, shown[0].expiresAt) }] : [];
    });
    const newestFirst = seen.toSorted((a, b) => b.shownAt - a.shownAt || (a.mark < b.mark ? -1 : 1));
    const inPlay = newestFirst.filter(({ endsAt }) => endsAt > time - JUST_CLOSED_SECONDS);
    const open = inPlay.find(({ endsAt }) => endsAt > time);
    const host = open ?? inPlay[0];

    const [prefix, code] = CODED_TEXT.exec(typed) ?? [];
    if (!prefix || !code) {
      if (open && inPlay.length === 1) return { kind: 'card', mark: open.mark, step: open.step, text: typed };
      return host ? { kind: 'unclear', mark: host.mark, why: 'no-code' } : { kind: 'nobody' };
    }
    const withCode = (threads: typeof seen): Posting[] =>
      threads.flatMap(({ shown }) => shown.filter((posting) => posting.code === code.toLowerCase()));
    const current = withCode(inPlay);
    const meant = current[0] ?? withCode(newestFirst)[0];
    if (meant && current.length < 2) {
      return { kind: 'card', mark: meant.mark, step: meant.step, text: typed.slice(prefix.length) };
    }
    return host ? { kind: 'unclear', mark: host.mark, why: 'unknown-code' } : { kind: 'nobody' };
  }

  private threadOf(mark: string): Thread {
    const known = this.threads.get(mark);
    if (known) return known;
    if (this.threads.size >= MOST_REQUESTS) this.forgetOne();
    const thread: Thread = { postings: [], closedAt: Infinity };
    this.threads.set(mark, thread);
    return thread;
  }

  private forgetOne(): void {
    const endOf = ({ postings, closedAt }: Thread): number => Math.min(closedAt, postings[0]?.expiresAt ?? 0);
    const [mark, { postings }] = [...this.threads].reduce((first, each) =>
      endOf(each[1]) < endOf(first[1]) ? each : first,
    );
    this.threads.delete(mark);
    for (const { code } of postings) this.codes.delete(code);
  }
}
