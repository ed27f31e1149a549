import * as z from 'zod/mini';
import { Origin, Overrides, Source } from './origin';
import { Id } from './request';

const content = {
  id: Id,
  /** `done`, `error`, `waiting`, or a name of the caller's own. */
  event: z.string(),
  title: z.optional(z.string()),
  message: z.string(),
  /** How long the turn or command took. */
  tookMs: z.optional(z.number()),
};

export const PingDraft = z.object({
  ...content,
  source: Source,
  overrides: Overrides,
  /** Goes to every surface at once, and the caller waits to hear how each fared. For the test commands. */
  immediate: z.optional(z.boolean()),
});
export type PingDraft = z.infer<typeof PingDraft>;

export const Ping = z.object({
  ...content,
  origin: Origin,
  createdAt: z.number(),
  /** The follow-up that takes a reply to it. */
  followUp: z.optional(Id),
});
export type Ping = z.infer<typeof Ping>;

/** How a ping fared on one surface. `sent` means that the other side took it. */
export const Delivery = z.object({
  surface: z.enum(['phone', 'banner', 'editor', 'bell', 'sound']),
  result: z.enum(['sent', 'held', 'skipped', 'failed']),
  /** Where it went, or the cause and the cure. */
  detail: z.string(),
});
export type Delivery = z.infer<typeof Delivery>;
