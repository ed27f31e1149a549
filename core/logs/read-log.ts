import type * as z from 'zod/mini';
import { parseJson } from '../json';
import { readIfPresent } from '../private-files';
import { logFiles } from './log-file';

/** The last `count` lines of the schema's shape, oldest first. Older files are opened only as needed. */
export function readLog<T>(file: string, schema: z.ZodMiniType<T>, count: number): T[] {
  const newestFirst: T[] = [];
  for (const part of logFiles(file)) {
    for (const line of (readIfPresent(part) ?? '').split('\n').toReversed()) {
      if (newestFirst.length >= count) return newestFirst.toReversed();
      // A full disk leaves half a line, and the next entry follows on it.
      const entry = line ? parseJson(line.slice(Math.max(0, line.lastIndexOf('{"time":"'))), schema) : undefined;
      if (entry !== undefined) newestFirst.push(entry);
    }
  }
  return newestFirst.toReversed();
}
