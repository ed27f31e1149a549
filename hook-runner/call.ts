import type { HookedAdapter } from '../core/agents/registry';
import type { Caller, Reply, Verdict } from '../core/agents/hooks';
import type { Payload } from '../core/agents/payload';
import type { HookLine } from '../core/logs/hook-log';
import type { Machine } from '../core/machine';
import type { Paths } from '../core/paths';

/** A hook call whose payload has been read. */
export interface Call {
  machine: Machine;
  paths: Paths;
  /** The agent that made the call, which may not be the one whose entry it ran. */
  adapter: HookedAdapter;
  payload: Payload;
  caller: Caller & { cwd: string };
}

/** What the agent is told, and what hook.log says about it. */
export interface Conclusion extends Pick<HookLine, 'result' | 'detail'> {
  verdict: Verdict;
  /** In the agent's own terms already. It takes the verdict's place. */
  reply?: Reply;
}

export function noOpinion(result: HookLine['result'], detail: string): Conclusion {
  return { verdict: { type: 'pass' }, result, detail };
}
