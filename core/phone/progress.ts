import * as z from 'zod/mini';
import { PageProgress } from './page-exchange';

/** A card on the phone that has yet to show its outcome. */
const Standing = z.object({
  channel: z.enum(['main', 'side']),
  sequenceId: z.string(),
  step: z.int(),
  subject: z.string(),
  /** Whether its outcome is sure to replace it. Of the others, only the newest main card gets one, at the end. */
  inPlace: z.boolean(),
});
export type Standing = z.infer<typeof Standing>;

/** How far one request has come on the phone: all that the next hub needs to carry on. */
export const Progress = z.object({
  address: z.string(),
  /** One for each question answered so far, so its length is the step. */
  answers: z.array(z.array(z.string())),
  /** The card of the latest step that was begun. `shownAt` is in the server's seconds, once it has taken the card. */
  current: z.optional(
    z.object({ step: z.int(), code: z.string(), subject: z.string(), shownAt: z.optional(z.number()) }),
  ),
  standing: z.array(Standing),
  /** The cards that show an outcome which the agent may yet confirm or overrule, with the words that they show. */
  provisional: z.optional(z.array(z.extend(Standing, { said: z.string() }))),
  /** The steps about which a late reply has been told so. */
  toldLate: z.array(z.int()),
  hints: z.int(),
  /** The server refused or cut the card with the whole command. */
  wasCut: z.boolean(),
  page: z.optional(PageProgress),
});
export type Progress = z.infer<typeof Progress>;

export function newProgress(address: string): Progress {
  return { address, answers: [], standing: [], toldLate: [], hints: 0, wasCut: false };
}
