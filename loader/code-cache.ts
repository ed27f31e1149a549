// V8 checks only the length of the source, and may crash on damaged data. So a cache file holds a header that names its
// bundle, and then the data twice: comparing the two takes a fraction of the time that loading a hash function would.
import { closeSync, existsSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { replaceFile } from '../core/private-files';

export interface CodeCache {
  data: Buffer;
  /** The kinds of run whose code it holds. */
  kinds: string[];
}

const HEADER = 256;
const PIECE = 64 * 1024;

/** Reads into `room`, and the second copy piece by piece: most of the cost of reading is that of fresh memory. */
export function readCache(file: string, stamp: string, room: Buffer): CodeCache | undefined {
  let descriptor: number;
  try {
    descriptor = openSync(file, 'r');
  } catch {
    return undefined;
  }
  const read = (position: number, length: number, offset: number): Buffer =>
    room.subarray(offset, offset + readSync(descriptor, room, offset, length, position));
  try {
    const [savedStamp, length, ...kinds] = read(0, HEADER, 0).toString().trimEnd().split(',');
    const data = read(HEADER, Number(length), PIECE);
    if (savedStamp !== stamp || data.length !== Number(length)) return undefined;
    for (let at = 0; at < data.length; at += PIECE) {
      if (!read(HEADER + data.length + at, PIECE, 0).equals(data.subarray(at, at + PIECE))) return undefined;
    }
    return { data, kinds };
  } catch {
    return undefined;
  } finally {
    closeSync(descriptor);
  }
}

export function writeCache(file: string, stamp: string, { data, kinds }: CodeCache): void {
  // Not recursive, so that a runtime that has just been removed stays removed.
  if (!existsSync(dirname(file))) mkdirSync(dirname(file));
  const header = Buffer.alloc(HEADER, ' ');
  header.write([stamp, data.length, ...kinds].join());
  replaceFile(file, Buffer.concat([header, data, data]));
}
