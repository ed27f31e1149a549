import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { Payload } from './payload';

/** A transcript grows without limit, and what a hook needs is at its end. */
const TAIL_BYTES = 1024 * 1024;

/** The first thing that `pick` finds in the last lines of a JSON Lines transcript, newest first. */
export function findLast<T>(
  file: string | undefined,
  pick: (line: Payload) => T | undefined,
  lines: number = 200,
): T | undefined {
  for (const text of (file ? readTail(file) : '').trimEnd().split('\n').slice(-lines).toReversed()) {
    const line = Payload.parse(text);
    const found = line && pick(line);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** A transcript that cannot be read costs a ping its detail, and no more. */
function readTail(file: string): string {
  try {
    const found = statSync(file);
    if (!found.isFile()) return '';
    const tail = Buffer.allocUnsafe(Math.min(found.size, TAIL_BYTES));
    const descriptor = openSync(file, 'r');
    try {
      return tail.toString('utf8', 0, readSync(descriptor, tail, 0, tail.length, found.size - tail.length));
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return '';
  }
}
