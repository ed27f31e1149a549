const PLAIN_WORD = /^[\w@+=:,./-]+$/;

/** Gemini CLI expands `$NAME` in its settings before any shell sees the line, so a `$` never touches the next letter. */
export function quotePosix(word: string): string {
  return PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''").replaceAll('$', () => "$''")}'`;
}

/** PowerShell takes typographic quotes for quotes too. */
export function quotePowerShell(word: string): string {
  const quoted = `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
  return word.includes('$') ? `(${quoted.replaceAll('$', () => "$'+'")})` : quoted;
}
