import * as z from 'zod/mini';
import { Origin } from '../requests/origin';
import { ClosedRequest } from '../requests/outcome';
import { Id, Request } from '../requests/request';
import { Session } from '../sessions/session';

/** A "This session": one exact command, in one folder, for one agent session. */
export const Grant = z.object({ id: Id, origin: Origin, command: z.string(), grantedAt: z.number() });
export type Grant = z.infer<typeof Grant>;

export const PhoneStatus = z.object({
  state: z.enum(['off', 'idle', 'connecting', 'connected', 'failed']),
  /** One line for a person: the server's host, or the cause and the cure. Never the topic. */
  detail: z.string(),
  /** By request id. A request that is not here has not been sent to the phone. */
  pushes: z.record(
    z.string(),
    z.object({ state: z.enum(['sending', 'sent', 'failed']), cause: z.optional(z.string()) }),
  ),
});
export type PhoneStatus = z.infer<typeof PhoneStatus>;

const standing = {
  sessions: z.array(Session),
  grants: z.array(Grant),
  /** One for each finished session that takes a next instruction. They are answered like any request. */
  followUps: z.optional(z.array(Request)),
  phone: PhoneStatus,
  snoozedUntil: z.optional(z.number()),
};

/** All that a surface draws. */
export const Snapshot = z.object({
  ...standing,
  /** Oldest first. */
  open: z.array(Request),
  /** Newest first. */
  recent: z.array(ClosedRequest),
});
export type Snapshot = z.infer<typeof Snapshot>;

/** A snapshot in which each request that the receiver has already is only an id, since requests can be large. */
export const SnapshotUpdate = z.object({
  ...standing,
  open: z.array(z.union([z.string(), Request])),
  recent: z.array(z.union([z.string(), ClosedRequest])),
});
export type SnapshotUpdate = z.infer<typeof SnapshotUpdate>;
