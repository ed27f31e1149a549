// Reads hook.log. It is apart from the writer so that the hook loads no schema.
import * as z from 'zod/mini';
import type { Paths } from '../paths';
import { readLog } from './read-log';

const HookRecord = z.object({
  time: z.string(),
  agent: z.string(),
  role: z.string(),
  hook: z.optional(z.string()),
  cwd: z.optional(z.string()),
  result: z.string(),
  detail: z.string(),
});
export type HookRecord = z.infer<typeof HookRecord>;

/** Oldest first. */
export function readHookCalls(paths: Paths, count: number = Number.POSITIVE_INFINITY): HookRecord[] {
  return readLog(paths.hookLog, HookRecord, count);
}

/** Each agent's latest call, by its id. */
export function lastHeard(calls: HookRecord[]): Map<string, HookRecord> {
  return new Map(calls.map((call) => [call.agent, call]));
}

/** The calls that told the hub nothing, and those for which it raised no ping. */
export function silences(calls: HookRecord[]): HookRecord[] {
  return calls.filter(
    ({ result, detail }) => result === 'ignored' || result === 'failed' || detail.includes('no ping:'),
  );
}
