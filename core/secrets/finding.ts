/** A range of a text, without its end. */
export interface Span {
  start: number;
  end: number;
}

export interface Finding extends Span {
  /** `place`: what stands before it says that it is a secret. `shape`: it looks like one. `guess`: its end is uncertain. */
  evidence: 'place' | 'shape' | 'guess';
}

// The rules read prose, and also commands with their quotes taken off. In those, three characters stand for syntax.
export const WORD_BREAK = '\v';
export const CALL_BREAK = '\0';
export const EXPANSION = '\ufffc';

/** Where a global pattern next matches, or the text's end. */
export function nextIndex(text: string, pattern: RegExp, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

/** What a sticky pattern matches at one position. */
export function matchAt(text: string, pattern: RegExp, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}
