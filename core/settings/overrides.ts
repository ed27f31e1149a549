import { type Environment, pickVariables } from '../machine';
import type { Overrides } from '../requests/origin';
import { isEventKey, isKeyName, KEYS } from './keys';

/** For a command that a person or script runs: any key. */
export function commandOverrides(env: Environment): Overrides {
  return pickVariables(
    env,
    Object.keys(env).filter((name) => isKeyName(name) || isEventKey(name)),
  );
}

/** For hooks and the MCP server, whose environment a repository can set: nothing that redirects or weakens. */
export function agentOverrides(env: Environment): Overrides {
  const overrides = pickVariables(env, ['NOTIFY_WHEN_FOCUSED', 'SOUND', 'AUDIBLE', 'BELL']);
  return KEYS.GATE_ALL.read(env.GATE_ALL ?? '') ? { ...overrides, GATE_ALL: '1' } : overrides;
}
