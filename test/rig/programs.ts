import { findProgram, howToGet, type PROGRAMS } from '../../scripts/programs.mjs';

export type ProgramName = keyof typeof PROGRAMS;

/** Call first in a `describe`: skips the suite, saying how to get what is missing. Under CI it fails instead. */
export function needs(...names: ProgramName[]): void {
  before(function () {
    const advice = names.filter((name) => !findProgram(name)).map(howToGet);
    if (advice.length > 0) skipSuite(this, advice.join('; '));
  });
}

export function skipSuite(hook: Mocha.Context, advice: string): void {
  if (process.env.CI) throw new Error(advice);
  console.log(`Skipping "${hook.test!.parent!.fullTitle()}": ${advice}`);
  hook.skip();
}

export function programPath(name: ProgramName): string {
  const path = findProgram(name);
  if (!path) throw new Error(howToGet(name));
  return path;
}
