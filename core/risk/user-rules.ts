import { type Call, isFlag, programOf } from './call';
import { cmdletFor } from './cmdlets';
import { hasArgument, matchesGlob } from './pattern';
import { readable } from './unknown';

export interface UserRule {
  action: 'allow' | 'ask' | 'deny';
  /** The pattern's words, unquoted. */
  words: string[];
  line: number;
}

/** Reads the user's rules file. A faulty line is reported and skipped; the others still apply. */
export function parseRules(text: string): { rules: UserRule[]; problems: string[] } {
  const rules: UserRule[] = [];
  const problems: string[] = [];
  for (const [index, source] of text.split(/\r\n?|\n/).entries()) {
    const parsed = parseLine(source, index + 1);
    if (typeof parsed === 'string') problems.push(`line ${index + 1}: ${parsed}`);
    else if (parsed) rules.push(parsed);
  }
  return { rules, problems };
}

function parseLine(source: string, line: number): UserRule | string | undefined {
  if (source.includes('\0')) return 'this is not UTF-8 text; save the file as UTF-8';
  const tokens: string[] = source.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const comment = tokens.findIndex((token) => token.startsWith('#'));
  const [verb, ...pattern] = comment < 0 ? tokens : tokens.slice(0, comment);
  if (verb === undefined) return undefined;
  const action = verb.toLowerCase().replace(/:$/, '');
  if (action !== 'allow' && action !== 'ask' && action !== 'deny') {
    return 'a rule starts with allow, ask or deny; write it like "ask make release"';
  }
  if (pattern.some((token) => /^(&&|\|\|?|;)$/.test(token))) {
    return 'a rule matches one command; give each command of the list its own line';
  }
  const unquoted = pattern.map((token) => token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  // People also quote the pattern as a whole.
  const words = unquoted.length === 1 ? (unquoted[0]?.match(/\S+/g) ?? []) : unquoted;
  if (words.length === 0) return `"${action}" needs a pattern; write it like "${action} npm publish"`;
  return { action, words, line };
}

/**
 * Matches a rule against the start of a call, and returns how many of the call's words come after the match.
 * `*` stands for any text within a word, and on its own for any number of words.
 */
export function matchRule({ action, words: [name = '', ...patterns] }: UserRule, call: Call): number | undefined {
  if (name === '*' && patterns.length === 0) return 0;
  const strict = action === 'allow';
  const args = call.args.map(readable);
  const fits = (pattern: string, arg: string): boolean => {
    const glob = pattern.replace(/^~(?=\/|$)/, () => call.places.home);
    if (!strict) return matchesGlob(glob.toLowerCase(), arg.toLowerCase()) || pattern === arg;
    // `allow rm -rf data/*` must not reach out of data/.
    return pattern === arg || (matchesGlob(glob, arg) && !arg.split(/[\\/]/).includes('..'));
  };
  if (!strict && name.startsWith('*') && fits([name, ...patterns].join(' '), [call.path, ...args].join(' '))) return 0;
  const byName =
    strict && /[\\/]/.test(name)
      ? false
      : matchesGlob(programOf(name), call.program) || cmdletFor(name) === call.program;
  if (!byName && !fits(name.replace(/^\.\//, ''), call.path.replace(/^\.\//, ''))) return undefined;

  let at = 0;
  for (const [index, pattern] of patterns.entries()) {
    if (pattern === '*') {
      if (index === patterns.length - 1) return 0;
    } else if (!strict && isFlag(pattern)) {
      // Ask and deny take flags in any order: `deny git push --force` also stops `git push origin --force`.
      if (!args.some((arg) => fits(pattern, arg)) && !hasArgument(args, pattern)) return undefined;
    } else {
      const isSkipped = (): boolean =>
        patterns[index - 1] === '*' || (!strict && (isFlag(args[at] ?? '') || isFlag(args[at - 1] ?? '')));
      while (at < args.length && !fits(pattern, args[at] ?? '') && isSkipped()) at++;
      if (at >= args.length || !fits(pattern, args[at] ?? '')) return undefined;
      at++;
    }
  }
  return args.length - at;
}
