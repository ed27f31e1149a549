import { matchAt } from './finding';
import { addLiteral, addSyntax, type Call, emptyWord, rawCall, type Word } from './words';

/** Substitutions in strings, here-strings, block comments, `--%` and typographic quotes all change how quotes pair up. */
const BEYOND_THIS_READER = /\$\(|@["']|<#|--%|[\u2018-\u201e]/;
const ASSIGNMENT = /(?:\$(?:\w+:)?)?[\w-]+[ \t]*=[ \t]*(?=["'])/y;

/** The words of a plain PowerShell command, or undefined for one that needs more of the grammar. */
export function powerShellCalls(command: string): Call[] | undefined {
  if (BEYOND_THIS_READER.test(command)) return undefined;
  let call: Call = [];
  const calls = [call];
  let depth = 0;
  for (let at = 0; at < command.length; ) {
    const gap = matchAt(command, /[^\S\r\n]+|`\r?\n|,/y, at);
    // What follows an `=` without quotes is a command.
    const boundary = gap ?? matchAt(command, /#[^\r\n]*|@?[({]|[;|&)}<>\r\n]|\$[\w:]+[ \t]*=(?![ \t]*["'])/y, at);
    if (boundary === undefined) {
      const word = emptyWord(call.length === 0 || depth > 0 ? 'other' : 'argument');
      const end = readWord(command, at, word, call.length === 0);
      if (end === undefined) return undefined;
      call.push(word);
      at = end;
      continue;
    }
    if (boundary.startsWith('#')) calls.push(rawCall(command, at, at + boundary.length));
    if (boundary.endsWith('(')) depth++;
    if (boundary === ')') depth = Math.max(0, depth - 1);
    // A method's arguments stay with its name.
    if (gap === undefined && !(boundary === '(' && /\w/.test(command.charAt(at - 1)))) {
      call = [];
      calls.push(call);
    }
    at += boundary.length;
  }
  return calls;
}

/** Returns where the word ends, or undefined if a quote is left open. */
function readWord(command: string, start: number, word: Word, isFirst: boolean): number | undefined {
  const assignment = isFirst ? matchAt(command, ASSIGNMENT, start) : undefined;
  if (assignment) {
    addSyntax(word, assignment.replace(/^\$(?:\w+:)?|\s/g, ''));
    word.role = 'assignment';
  }
  word.isPair = assignment !== undefined || matchAt(command, /[\w.-]+=/y, start) !== undefined;
  let quote = '';
  let at = start + (assignment?.length ?? 0);
  while (at < command.length) {
    const character = command.charAt(at);
    const variable =
      character === '$' && quote !== "'" ? matchAt(command, /\$(?:\{[^}$]*\}|\w+(?::\w+)?)/y, at) : undefined;
    if (!quote && /[\s;|&(){}<>,]/.test(character)) break;
    if (variable) {
      addSyntax(word);
      at += variable.length;
    } else if ((character === '`' && quote !== "'") || (character === quote && command[at + 1] === quote)) {
      addLiteral(word, command, at + 1, at + 2);
      at += 2;
    } else if (quote ? character === quote : /["']/.test(character)) {
      quote = quote ? '' : character;
      at++;
    } else addLiteral(word, command, at, ++at);
  }
  return quote ? undefined : at;
}
