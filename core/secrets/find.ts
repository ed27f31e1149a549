import type { Finding } from './finding';
import { findByRule, PLACES } from './places';
import { findInCalls, PROGRAMS } from './programs';
import { findShapes } from './shapes';

/** Every secret in a text, in no order. Findings may overlap. */
export function findSecrets(text: string): Finding[] {
  return [
    ...PLACES.flatMap((rule) => findByRule(text, rule)),
    ...PROGRAMS.flatMap((rule) => findInCalls(text, rule)),
    ...findShapes(text),
  ];
}

/** False for most commands, which then need no parsing. */
export function mayHoldSecret(command: string): boolean {
  const plain = command.replace(/\\\r?\n|["']/g, '').replace(/[ \t]+/g, ' ');
  return [...PLACES, ...PROGRAMS].some(({ keyword }) => plain.search(keyword) >= 0) || findShapes(plain).length > 0;
}
