import { findProgram, howToGet, type PROGRAMS } from '../../scripts/programs.mjs';

export type ProgramName = keyof typeof PROGRAMS;

/** Call first in a `describe`: skips the suite, saying how to get what is missing. Under CI it fails instead. */
export function needs(...names: ProgramName[]): void {
  before(function () {
    const advice = names.filter((name) => !findProgram(name)).map(howToGet);
    if (advice.length === 0) return;
    if (process.env.CI) throw new Error(advice.join('\n'));
    console.log(`Skipping "${this.test!.parent!.fullTitle()}": ${advice.join('; ')}`);
    this.skip();
  });
}

export function programPath(name: ProgramName): string {
  const path = findProgram(name);
  if (!path) throw new Error(howToGet(name));
  return path;
}
