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
