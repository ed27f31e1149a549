// All that the page and the hub say to each other. Each message travels sealed.
import * as z from 'zod/mini';
import { Answer } from '../requests/outcome';
import { Request } from '../requests/request';

/** A request as a page shows it: whole at the desk, masked and perhaps cut on the phone. */
export const View = z.object({
  request: Request,
  /** Why it cannot be approved here. */
  noApprove: z.optional(z.string()),
  /** Keeps whoever sees the view's digest from testing guesses at its text. */
  salt: z.optional(z.string()),
});
export type View = z.infer<typeof View>;

/** Options go by position, because their labels may have been masked or cut. A string is typed text. */
const Chosen = z.object({ status: z.literal('chosen'), choices: z.array(z.array(z.union([z.int(), z.string()]))) });

export const Reply = z.object({
  /** Drawn for each answer and kept for its retries, so that a page knows whose answer counted. */
  attempt: z.string().check(z.maxLength(32)),
  answer: z.union([Chosen, Answer]),
});
export type Reply = z.infer<typeof Reply>;

/** A page has been opened, and lacks its request. */
export const Knock = z.object({ knock: z.literal(true) });
export type Knock = z.infer<typeof Knock>;

export const Ending = z.object({
  state: z.literal('closed'),
  /** The outcome's status, and the outcome in words. Not its text, which may be a password typed at the desk. */
  status: z.string(),
  words: z.string(),
  /** `sent` is followed by another ending, once the agent has shown what it did. */
  delivery: z.optional(z.string()),
  /** The attempt that the hub accepted, if a page's answer won. */
  winner: z.optional(z.string()),
});
export type Ending = z.infer<typeof Ending>;

export const Status = z.discriminatedUnion('state', [
  Ending,
  z.object({ state: z.literal('refused'), attempt: z.string(), problem: z.string() }),
]);
export type Status = z.infer<typeof Status>;

/** A ping, or any other card that asks nothing. */
export const Note = z.object({ title: z.string(), text: z.string(), at: z.number() });
export type Note = z.infer<typeof Note>;

export const DeskCall = z.object({ wantsView: z.boolean(), reply: z.optional(Reply) });
export type DeskCall = z.infer<typeof DeskCall>;

export const DeskResult = z.object({ view: z.optional(View), status: z.optional(Status) });
export type DeskResult = z.infer<typeof DeskResult>;

/** Past this, ntfy turns a message into a file. */
export const LONGEST_SEALED = 4095;

/** A reply is sealed to the digest of the view that the page showed, so it can answer nothing else. */
export function subjectOf({ id, digest }: { id: string; digest: string }): string {
  return `${id} ${digest}`;
}

/** The title of a sealed message on the side topic. */
export function sideTitle(to: 'page' | 'hub', id: string): string {
  return `sealed-for-${to}-${id}`;
}

export function idInReplyTitle(title: string): string | undefined {
  return /^sealed-for-hub-(\w+)$/.exec(title)?.[1];
}
