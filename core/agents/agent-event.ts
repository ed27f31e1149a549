import * as z from 'zod/mini';
import { SessionEvent } from '../sessions/session';

/** What a hook reports: a session's event, or a part of one that only the hub can complete. */
export const AgentEvent = z.union([
  SessionEvent,
  /** The latest words of an agent whose finish comes without them. */
  z.object({ type: z.literal('said'), message: z.string() }),
  /** An end of a turn that another hook may have reported already. It counts only if none has. */
  z.object({ type: z.literal('fallback'), event: SessionEvent }),
]);
export type AgentEvent = z.infer<typeof AgentEvent>;

/** What became of a tool call that had a dialog. `closed` says only that the dialog has gone. */
export const Fate = z.enum(['ran', 'refused', 'closed']);
export type Fate = z.infer<typeof Fate>;
