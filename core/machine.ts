import type * as Os from 'node:os';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Where TaskBell runs. Passed in, so that other systems and homes can be tested from any machine. */
export interface Machine {
  home: string;
  host: string;
  platform: NodeJS.Platform;
  env: Environment;
}

/** Loading node:os would be 2% of the hook on an ordinary command, which needs no host and is given its home. */
export function thisMachine(): Machine {
  const { platform, env } = process;
  const os = (): typeof Os => require('node:os');
  let host: string | undefined;
  return {
    home: (platform !== 'win32' && env.HOME) || os().homedir(),
    get host() {
      host ??= os().hostname();
      return host;
    },
    platform,
    env,
  };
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
