import type { Vocabulary } from '../models/scripted-model';
import type { Sandbox } from '../sandbox';

/** How to run one real agent with no login, against the scripted model. */
export interface Recipe extends Vocabulary {
  needsNode22?: boolean;
  /** Writes the agent's own config, and returns the variables that it needs. */
  seed(sandbox: Sandbox, modelUrl: string): Record<string, string>;
  headless(prompt: string): string[];
  /** The arguments that let it run shell commands without asking, and those that leave its own prompts on. */
  permissions: { allow: string[]; ask: string[] };
  terminal?: { args: string[]; ready: RegExp };
}
