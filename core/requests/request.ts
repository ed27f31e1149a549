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
  /** The answer is a finished session's next instruction. `tookMs` is how long its turn took. */
  followUp: z.optional(z.object({ tookMs: z.optional(z.number()) })),
});
export type QuestionBody = z.infer<typeof QuestionBody>;

/** What is approved, where that is not a shell command. */
export const Subject = z.object({
  type: z.enum(['edit', 'plan', 'tool']),
  /** The diff, the plan, or the tool's input. */
  content: z.string(),
  /** It touches a credential file, so the content never leaves the machine. */
  credential: z.optional(z.boolean()),
});
export type Subject = z.infer<typeof Subject>;

export const ApprovalBody = z.object({
  kind: z.literal('approval'),
  /** Exactly as in the hook's payload. With a subject, one line that names it: "Edit src/cart.ts". */
  command: z.string(),
  shell: z.enum(['bash', 'powershell']),
  /** What is risky about it, in plain words: "deletes src/ and everything in it". */
  reason: z.string(),
  subject: z.optional(Subject),
});
export type ApprovalBody = z.infer<typeof ApprovalBody>;

export const RequestBody = z.discriminatedUnion('kind', [QuestionBody, ApprovalBody]);
export type RequestBody = z.infer<typeof RequestBody>;

/** Also a file name and an ntfy sequence id. */
export const Id = z.string().check(z.regex(/^[a-z0-9]{8,32}$/));

/** The agent's tool call that a request is about. */
export const ToolCall = z.object({
  /** The same in each hook that sees this call. */
  key: z.string(),
  /**
   * For a prompt of the agent's own. `racing`: its dialog is on screen, and may be answered first.
   * `held`: its dialog appears only once the request has closed.
   */
  dialog: z.optional(z.enum(['racing', 'held'])),
  /** The end of the turn does not close its dialog: it is a subagent's, or the agent says when it closes. */
  outlivesTurn: z.optional(z.boolean()),
  /** An approval does not skip the agent's own prompt. */
  asksAgain: z.optional(z.boolean()),
});
export type ToolCall = z.infer<typeof ToolCall>;

/** What an asker sends. It chooses the id, so that it can attach to the same request on the next hub. */
export const RequestDraft = z.object({
  id: Id,
  source: Source,
  body: RequestBody,
  expiresAt: z.number(),
  overrides: Overrides,
  call: z.optional(ToolCall),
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
  call: z.optional(ToolCall),
});
export type Request = z.infer<typeof Request>;
