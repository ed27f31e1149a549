import { EXPANSION } from './finding';

/** A word as its program receives it. */
export interface Word {
  text: string;
  /** For each character, its index in the command; -1 where it is no literal text and is never hidden. */
  origins: number[];
  /** `other` is a program's name, a redirection, a heredoc, a comment, a pattern: whatever is not plainly data. */
  role: 'assignment' | 'argument' | 'other';
  /** The text starts with `NAME=`, and all the rest is that name's value. */
  isPair: boolean;
}

/** A program and its arguments, or some words that stand alone. */
export type Call = Word[];

export function emptyWord(role: Word['role']): Word {
  return { text: '', origins: [], role, isPair: false };
}

/** Adds the command's own characters, leaving out the escape character wherever the global `escapes` finds one. */
export function addLiteral(word: Word, command: string, start: number, end: number, escapes?: RegExp): void {
  const text = command.slice(start, end);
  let from = 0;
  const addUpTo = (to: number): void => {
    word.text += text.slice(from, to);
    for (let at = from; at < to; at++) word.origins.push(start + at);
  };
  for (const { index, 0: escape } of escapes ? text.matchAll(escapes) : []) {
    addUpTo(index);
    from = index + (escape.endsWith('\n') ? escape.length : 1);
  }
  addUpTo(text.length);
}

/** Adds text that the rules may read but no mask may cover. */
export function addSyntax(word: Word, text: string = EXPANSION): void {
  word.text += text;
  for (let at = 0; at < text.length; at++) word.origins.push(-1);
}

/** A stretch of the command that is read as plain text. */
export function rawCall(command: string, start: number, end: number): Call {
  const word = emptyWord('other');
  addLiteral(word, command, start, end);
  return [word];
}
