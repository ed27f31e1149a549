// What carries the protocol's calls: one JSON object a line.
import * as z from 'zod/mini';

/** First on every connection. Each side shows a key from the hub's claim, which only this user can read. */
export const Hello = z.object({ key: z.string() });

/** What the hub did about a hook's news, for the hook's log. */
export const Did = z.object({ did: z.string() });

export const ToHub = z.object({ call: z.int(), name: z.string(), params: z.unknown() });

export const FromHub = z.object({
  call: z.optional(z.int()),
  result: z.optional(z.unknown()),
  error: z.optional(z.string()),
  notice: z.optional(z.unknown()),
});

/** The longest command, with every character escaped, and room to spare. */
export const LONGEST_CALL = 8 * 1024 * 1024;
