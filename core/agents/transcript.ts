import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Payload } from './payload';

/** A transcript grows without limit, and what a hook needs is at its end. */
const TAIL_BYTES = 1024 * 1024;
const TAIL_LINES = 200;
const CATCH_UP_MS = 1500;
const CATCH_UP_STEP_MS = 10;

/** The first thing that `pick` finds in the last lines of a JSON Lines transcript, newest first. */
export function findLast<T>(file: string | undefined, pick: (line: Payload) => T | undefined): T | undefined {
  for (const text of (file ? readPart(file, 'end') : '').trimEnd().split('\n').slice(-TAIL_LINES).toReversed()) {
    const line = Payload.parse(text);
    const found = line && pick(line);
    if (found !== undefined) return found;
  }
  return undefined;
}

export function firstLine(file: string | undefined): Payload | undefined {
  return Payload.parse((file ? readPart(file, 'start') : '').split('\n', 1)[0] ?? '');
}

/** Blocks, briefly, until a transcript that is written in batches has a line from `time` or later. */
export function catchUp(file: string, time: string): void {
  const isCurrent = (): boolean => (findLast(file, (line) => line.text('timestamp')) ?? '') >= time;
  const deadline = Date.now() + CATCH_UP_MS;
  while (existsSync(dirname(file)) && !isCurrent() && Date.now() < deadline) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, CATCH_UP_STEP_MS);
  }
}

/** A transcript that cannot be read costs a ping its detail, and no more. */
function readPart(file: string, part: 'start' | 'end'): string {
  try {
    const found = statSync(file);
    if (!found.isFile()) return '';
    const bytes = Buffer.allocUnsafe(Math.min(found.size, TAIL_BYTES));
    const descriptor = openSync(file, 'r');
    try {
      return bytes.toString(
        'utf8',
        0,
        readSync(descriptor, bytes, 0, bytes.length, part === 'end' ? found.size - bytes.length : 0),
      );
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return '';
  }
}
