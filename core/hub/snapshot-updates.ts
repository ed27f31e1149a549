import type { ClosedRequest } from '../requests/outcome';
import type { Request } from '../requests/request';
import type { Snapshot, SnapshotUpdate } from './snapshot';

const openId = (request: Request): string => request.id;
const closedId = (closed: ClosedRequest): string => closed.request.id;

/** What a receiver that holds `before` needs in order to have `now`. */
export function packSnapshot(before: Snapshot | undefined, now: Snapshot): SnapshotUpdate {
  return { ...now, open: pack(before?.open, now.open, openId), recent: pack(before?.recent, now.recent, closedId) };
}

/** Unchanged requests keep their identity, so that a view can skip them. */
export function unpackSnapshot(before: Snapshot | undefined, update: SnapshotUpdate): Snapshot {
  return {
    ...update,
    open: unpack(before?.open, update.open, openId),
    recent: unpack(before?.recent, update.recent, closedId),
  };
}

function pack<T>(before: T[] | undefined, now: T[], idOf: (item: T) => string): (T | string)[] {
  const known = new Set(before);
  return now.map((item) => (known.has(item) ? idOf(item) : item));
}

function unpack<T extends object>(before: T[] | undefined, packed: (T | string)[], idOf: (item: T) => string): T[] {
  const known = new Map(before?.map((item) => [idOf(item), item]));
  return packed.flatMap((item) => (typeof item === 'string' ? (known.get(item) ?? []) : item));
}
