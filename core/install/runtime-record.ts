import * as z from 'zod/mini';
import { parseJson } from '../json';
import type { Machine } from '../machine';
import { readIfPresent } from '../private-files';
import { layoutOf } from './layout';

const RuntimeRecord = z.object({
  version: z.string(),
  /** The Node that last ran set-up. */
  node: z.optional(z.string()),
  /** Editors that can stand in for Node, the last one used first. */
  editors: z.array(z.string()),
  /** The PATH of the person who ran set-up. */
  path: z.optional(z.string()),
  /** Their LD_LIBRARY_PATH, without which some builds of Node do not start. */
  libraryPath: z.optional(z.string()),
});
export type RuntimeRecord = z.infer<typeof RuntimeRecord>;

/** Undefined until set-up has run. Its `path` is the one that the hub may trust, since no repository had a say in it. */
export function readRuntimeRecord(machine: Pick<Machine, 'home' | 'platform'>): RuntimeRecord | undefined {
  return parseJson(readIfPresent(layoutOf(machine).runtimeRecord) ?? '', RuntimeRecord);
}
