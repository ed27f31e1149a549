import { version } from '../package.json';

export const VERSION: string = version;

/** Compares dotted release numbers, the only form that the editors' marketplaces accept. */
export function isNewer(candidate: string, current: string): boolean {
  const theirs = current.split('.').map(Number);
  const differences = candidate.split('.').map((part, index) => Number(part) - (theirs[index] ?? 0));
  return (differences.find((difference) => difference !== 0) ?? 0) > 0;
}
