import { homedir, hostname } from 'node:os';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Where TaskBell runs. Passed in, so that other systems and homes can be tested from any machine. */
export interface Machine {
  home: string;
  host: string;
  platform: NodeJS.Platform;
  env: Environment;
}

export function thisMachine(): Machine {
  return { home: homedir(), host: hostname(), platform: process.platform, env: process.env };
}

/** Those of the named variables that have a value. */
export function pickVariables(env: Environment, names: readonly string[]): Record<string, string> {
  const picked: Record<string, string> = {};
  for (const name of names) {
    const value = env[name];
    if (value) picked[name] = value;
  }
  return picked;
}
