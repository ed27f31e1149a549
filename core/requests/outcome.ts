import * as z from 'zod/mini';
import { Request } from './request';

/** Where an answer came from. `grant` is an earlier "This session", and `dialog` is the agent's own. */
export const Surface = z.enum(['editor', 'terminal', 'banner', 'page', 'phone', 'grant', 'dialog']);
export type Surface = z.infer<typeof Surface>;

/** What a person can say to a request. */
export const Answer = z.discriminatedUnion('status', [
  /** One list for each question: the chosen options, typed text, or both. */
  z.object({ status: z.literal('answered'), answers: z.array(z.array(z.string())) }),
  z.object({ status: z.literal('dismissed') }),
  z.object({ status: z.literal('approved'), scope: z.enum(['once', 'session']) }),
  z.object({ status: z.literal('denied'), reason: z.optional(z.string()) }),
]);
export type Answer = z.infer<typeof Answer>;

const given = {
  surface: Surface,
  /** For an answer that the agent may not take: `sent` until it shows whether it has. */
  delivery: z.optional(z.enum(['sent', 'confirmed', 'failed'])),
  /** Why a delivery failed, or what is still to come at the desk. */
  note: z.optional(z.string()),
};

export const Outcome = z.union([
  z.intersection(Answer, z.object(given)),
  z.object({ status: z.literal('expired') }),
  z.object({ status: z.literal('withdrawn'), reason: z.string() }),
]);
export type Outcome = z.infer<typeof Outcome>;

/** Its request is abridged: no context, and only the start of a long command. */
export const ClosedRequest = z.object({ request: Request, outcome: Outcome, closedAt: z.number() });
export type ClosedRequest = z.infer<typeof ClosedRequest>;

/** What the surface that sent an answer is told. */
export const Receipt = z.discriminatedUnion('result', [
  z.object({ result: z.literal('accepted') }),
  z.object({ result: z.literal('late'), outcome: Outcome }),
  /** The request stays open. */
  z.object({ result: z.literal('refused'), problem: z.string() }),
  z.object({ result: z.literal('unknown') }),
]);
export type Receipt = z.infer<typeof Receipt>;
