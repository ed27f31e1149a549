import * as z from 'zod/mini';
import { Origin } from '../requests/origin';

/** What an agent's hook says has happened, in no agent's own terms. */
export const SessionEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started') }),
  /** A turn begins. Agents also wake themselves, and scripts start headless runs: neither is a sign of a person. */
  z.object({
    type: z.literal('prompted'),
    prompt: z.string(),
    byPerson: z.boolean(),
    headless: z.optional(z.boolean()),
  }),
  /** `background` describes the work that still runs. */
  z.object({ type: z.literal('finished'), message: z.string(), background: z.array(z.string()) }),
  z.object({ type: z.literal('failed'), message: z.string() }),
  /** The agent shows a prompt of its own. */
  z.object({ type: z.literal('waiting'), message: z.string() }),
  z.object({ type: z.literal('interrupted') }),
  z.object({ type: z.literal('ended') }),
]);
export type SessionEvent = z.infer<typeof SessionEvent>;

export const Session = z.object({
  key: z.string(),
  origin: Origin,
  state: z.enum(['working', 'waiting', 'done', 'failed']),
  since: z.number(),
  heardAt: z.number(),
  turnStartedAt: z.optional(z.number()),
  /** For an agent that tells no process id: the process that its hooks show it to run in, or under. */
  ancestor: z.optional(z.int()),
  /** The start of what the agent said last. */
  message: z.optional(z.string()),
});
export type Session = z.infer<typeof Session>;
