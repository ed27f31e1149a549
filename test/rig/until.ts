import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';

export interface UntilOptions {
  timeoutMs?: number;
  /** What was there instead, for the failure message. */
  seen?: () => unknown;
}

type Falsy = undefined | null | false | 0 | '';

/** Waits until `probe` gives a truthy value, and returns it. A probe that throws is tried again. */
export async function until<T>(
  what: string,
  probe: () => T | Falsy | Promise<T | Falsy>,
  { timeoutMs = 20_000, seen }: UntilOptions = {},
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 5; ; pause = Math.min(pause * 1.5, 100)) {
    let cause: unknown;
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) {
      const instead = seen ? `. Saw:\n${describe(await seen())}` : '';
      throw new Error(`Waited ${timeoutMs / 1000} s for ${what}${instead}`, { cause });
    }
    await sleep(pause);
  }
}

export type Pattern = string | RegExp;

/** A string matches as a substring. */
export function matches(text: string, pattern: Pattern): boolean {
  return typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text);
}

function describe(value: unknown): string {
  return typeof value === 'string' ? value : inspect(value, { depth: 4 });
}
