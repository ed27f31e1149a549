// What the model reads. Some clients drop the server's instructions, so each description stands on its own.
import * as z from 'zod/mini';
import { describeSize, LIMITS } from '../core/requests/limits';

export const INSTRUCTIONS =
  'The user may be away from this conversation. TaskBell reaches them in their editor and on their phone. ' +
  'When you are blocked on a decision, a fact or a confirmation that only they can give, call `ask` rather than ' +
  'guessing or ending your turn with a question.';

/** Without these hints, clients ask for permission first, which would strand the absent user. */
const annotations = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };
/** Keeps the tools in the model's view in clients that otherwise hide them behind a search. */
const _meta = { 'anthropic/alwaysLoad': true };

function described<T extends z.ZodMiniType>(schema: T, description: string): T {
  return schema.check(z.describe(description));
}

const outputSchema = z.object({
  status: z.enum(['answered', 'pending', 'expired', 'dismissed']),
  id: z.optional(z.string()),
  answers: z.optional(z.array(z.object({ question: z.string(), answer: z.array(z.string()) }))),
});
export type AskResult = z.infer<typeof outputSchema>;

const question = z.object({
  question: described(z.string(), 'One complete question that makes sense without this conversation.'),
  options: described(
    z.optional(z.array(z.string())),
    `Short labels to choose from, ${LIMITS.options} at most. Up to three are one tap. Leave out for a typed answer.`,
  ),
  multiSelect: described(z.optional(z.boolean()), 'Several options may be chosen.'),
  allowFreeText: described(z.optional(z.boolean()), 'The user may type an answer that is not among the options.'),
});

export const ASK = {
  title: 'Ask the user',
  description:
    'Ask the user and wait for the answer. They may be away from the keyboard: this reaches them in their editor and ' +
    'on their phone, whereas a question in your reply goes unseen. Call it whenever you are blocked on the user: ' +
    'a choice between approaches, an unclear requirement, a missing fact, or a go-ahead for something hard to undo. ' +
    'Do not ask what you can find out yourself, and never ask for passwords or keys. Put related questions in one ' +
    'call and offer options where you can. If the status is "pending", call wait_for_answer with the id; ' +
    'do not ask again.',
  inputSchema: z.object({
    questions: described(z.array(question), `1 to ${LIMITS.questions} questions.`),
    context: described(
      z.optional(z.string()),
      `What the user should read first, such as an error or a short diff. Plain text, ${describeSize(LIMITS.context)} at most.`,
    ),
  }),
  outputSchema,
  annotations,
  _meta,
};
export type AskInput = z.infer<typeof ASK.inputSchema>;

export const WAIT_FOR_ANSWER = {
  title: 'Wait for the answer',
  description:
    'Go on waiting for the answer to an earlier `ask` that returned "pending". People can take many minutes, so call ' +
    'it again for as long as the status is "pending". An answer that came between calls is returned at once.',
  inputSchema: z.object({ id: described(z.string(), 'The id that `ask` returned.') }),
  outputSchema,
  annotations,
  _meta,
};

export const NOTIFY = {
  title: 'Notify the user',
  description:
    'Send the user a one-way notification, on their desktop or their phone. Use it when they asked to be told about ' +
    'something, or for news that should not wait until you finish. It gets no reply; use `ask` for that.',
  inputSchema: z.object({
    message: described(z.string(), 'One or two sentences.'),
    title: described(z.optional(z.string()), 'A few words.'),
  }),
  annotations,
  _meta,
};
export type NotifyInput = z.infer<typeof NOTIFY.inputSchema>;
