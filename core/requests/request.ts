import * as z from 'zod/mini';
import { Origin, Overrides, Source } from './origin';

export const Question = z.object({
  question: z.string(),
  options: z.array(z.string()),
  multiSelect: z.boolean(),
  allowFreeText: z.boolean(),
});
export type Question = z.infer<typeof Question>;

export const QuestionBody = z.object({
  kind: z.literal('question'),
  questions: z.array(Question),
  context: z.optional(z.string()),
});
export type QuestionBody = z.infer<typeof QuestionBody>;

export const ApprovalBody = z.object({
  kind: z.literal('approval'),
  /** Exactly as in the hook's payload. */
  command: z.string(),
  shell: z.enum(['bash', 'powershell']),
  /** What is risky about it, in plain words: "deletes src/ and everything in it". */
  reason: z.string(),
});
export type ApprovalBody = z.infer<typeof ApprovalBody>;

export const RequestBody = z.discriminatedUnion('kind', [QuestionBody, ApprovalBody]);
export type RequestBody = z.infer<typeof RequestBody>;

/** Also a file name and an ntfy sequence id. */
export const Id = z.string().check(z.regex(/^[a-z0-9]{8,32}$/));

/** What an asker sends. It chooses the id, so that it can attach to the same request on the next hub. */
export const RequestDraft = z.object({
  id: Id,
  source: Source,
  body: RequestBody,
  expiresAt: z.number(),
  overrides: Overrides,
  /** Goes to every surface at once, wherever the user is. For the test commands. */
  immediate: z.optional(z.boolean()),
});
export type RequestDraft = z.infer<typeof RequestDraft>;

/** What surfaces are shown. It never changes. */
export const Request = z.object({
  id: Id,
  origin: Origin,
  body: RequestBody,
  createdAt: z.number(),
  expiresAt: z.number(),
});
export type Request = z.infer<typeof Request>;
