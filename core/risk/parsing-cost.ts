// unbash 6 is not linear on broken text, and cannot be stopped once it runs. So its work is charged in advance.

const PARSER_NESTING = 256;
/** Below this length even the worst text parses in a moment. */
const SHORT = 2000;

/** An opener, unless its closer follows with nothing between that could hide it: most are as plain as `$(date +%s)`. */
const DOUBTFUL_OPENER =
  /[$<>]\((?!(?:\([\w $+*/%-]*\))?(?:(?!case)[^()'"#\\`<{[\n]|"[^"()\\`{[\n]*"|'[^'()\n]*'){0,200}\))|\$\{[^}$"'\\]{0,40}["'\\]/g;

export function parsingCost(text: string): number {
  if (text.length < SHORT) return 0;
  const count = (part: string): number => text.split(part).length - 1;
  // The text is read to its end once for each expansion left open: surely if no closer is left, else perhaps.
  const doubtful = text.match(DOUBTFUL_OPENER)?.length ?? 0;
  const open =
    Math.max(0, count('$(') + count('<(') + count('>(') - count(')')) + Math.max(0, count('${') - count('}'));
  const rereading = text.length * (Math.min(open, PARSER_NESTING) * 4 + Math.min(doubtful, PARSER_NESTING) / 4);
  // Heredocs that wait for their bodies cost the square of their number.
  return rereading + count('<<') ** 2 / 20;
}
