import type { Paths } from '../paths';
import { appendLog } from './log-file';

/** One hook call. It never holds a command, a prompt or an agent's message. */
export interface HookLine {
  agent: string;
  /** The entry's role or `mcp`, and the agent's own name for the call. */
  role: string;
  hook?: string;
  cwd?: string;
  result: 'passed' | 'allowed' | 'denied' | 'raised' | 'reported' | 'ignored' | 'failed';
  /** What was done, or why nothing was. */
  detail: string;
}

export function logHook(paths: Paths, line: HookLine): void {
  appendLog(paths.hookLog, { ...line });
}
