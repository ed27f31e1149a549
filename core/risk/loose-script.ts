// Reads text with no grammar beyond separators and words: cmd.exe lines, and whatever the bash parser rejects.
import { listed } from './call';
import type { Frame, Io } from './frame';
import { unknown } from './unknown';

const KEYWORDS = 'if then else elif do while until ! time always foreach end and or not begin';

/** For zsh-only syntax and broken text. Quotes that pair up on a line still hold their text together as data. */
export function runLoosely(text: string, frame: Frame, io: Io): void {
  const tokens = text
    .replaceAll('\\\n', ' ')
    .match(/(?:"[^"\n]*"|'[^'\n]*'|\$\{\w+\}|[^\s"'`;&|(){}<>]+){1,64}|&&|\|\||>>|[\n`;&|(){}>]/g);
  runTokens(tokens ?? [], frame.child(), io, (words) => {
    const start = words.findIndex((word) => !listed(KEYWORDS, word) && !/^\w+=/.test(word));
    if (start < 0 || words[start]?.startsWith('#')) return [];
    return words.slice(start).map((word) => expand(word.replace(/["']/g, ''), /\$\{?(\w+)\}?/g, frame));
  });
}

export function runCmd(text: string, frame: Frame, io: Io): string {
  const tokens = text.replaceAll('^', '').match(/(?:"[^"]*"|[^\s"&|()<>]+){1,64}|&&|\|\||>>|[\n&|()>]/g);
  return runTokens(tokens ?? [], frame, io, (tokensOfCommand) => {
    const words = tokensOfCommand.map((word) => expand(word.replaceAll('"', ''), /%(\w+)%|%%?([a-z])$/gi, frame));
    const [first = '', ...args] = words.slice(startOfCmdCommand(words));
    // `rd/s/q` needs no spaces.
    const [name = '', ...switches] = /^@?\w+(\/\w)*$/.test(first) ? first.replace('@', '').split(/(?=\/)/) : [first];
    const program = name.toLowerCase();
    if (program === '' || program === 'rem') return [];
    return [CMD_BUILT_INS.find(([names]) => listed(names, program))?.[1] ?? name, ...switches, ...args];
  });
}

const CMD_BUILT_INS: [names: string, program: string][] = [
  ['rd rmdir del erase', 'remove-item'],
  ['type', 'cat'],
  ['copy xcopy', 'copy-item'],
  ['move ren rename', 'move-item'],
  ['cd chdir', 'set-location'],
];

function startOfCmdCommand(words: string[]): number {
  const lower = words.slice(0, 4).map((word) => word.toLowerCase());
  if (lower[0] !== 'if') return listed('do else call', lower[0]) ? 1 : 0;
  const test = listed('not /i', lower[1]) ? 2 : 1;
  return test + (listed('exist defined errorlevel', lower[test]) ? 2 : 1);
}

function expand(word: string, variables: RegExp, frame: Frame): string {
  return word.replace(variables, (_, name: string | undefined) => {
    const value = frame.get(name ?? '1')?.join(' ') ?? unknown(name ?? '1');
    frame.walk.spend(value.length);
    return value;
  });
}

function runTokens(tokens: string[], frame: Frame, io: Io, wordsOf: (tokens: string[]) => string[]): string {
  let pending: string[] = [];
  let { stdin } = io;
  let output = '';
  for (const token of [...tokens, '\n']) {
    if (!/^(&&|\|\||>>|[\n`;&|(){}>])$/.test(token)) {
      pending.push(token);
      continue;
    }
    const words = wordsOf(pending);
    if (words.length > 0) output = frame.walk.run(words, frame, { ...io, stdin });
    pending = token.startsWith('>') ? [token] : [];
    stdin = token === '|' || token.startsWith('>') ? output : io.stdin;
  }
  return output;
}
