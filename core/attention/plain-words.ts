/** Code, a link, or emphasis between words. The marks in `src/**`, `2 * 3` and `__init__` are none of these. */
const INLINE =
  /`([^`]{1,300})`|!?\[([^[\]]{1,300})\]\([^\s()]{1,500}\)|(?<![^\s("'])(\*{1,3}|~~)(?![\s*/.])(.{1,300}?)(?<![\s*/])\3(?![\w*/])/g;
const FENCE = /^(?:```|~~~)[^`]*$/;
/** A rule, or the line under a table's head. */
const DECORATION = /^[-=*_|: ]*$/;

/** An agent's Markdown as one line, for places that render none: "Done: I fixed the cart. • Tests pass". */
export function plainWords(markdown: string): string {
  let isCode = false;
  const lines = markdown.split('\n').map((raw) => {
    const line = raw.trim();
    if (!FENCE.test(line)) return isCode ? line : plainLine(line.replace(/^(?:> ?)+/, ''));
    isCode = !isCode;
    return '';
  });
  return lines.filter(Boolean).join(' ');
}

function plainLine(line: string): string {
  if (DECORATION.test(line)) return '';
  const heading = (/^#{1,6} +(.+)/.exec(line) ?? /^\*\*([^*]+)\*\*$/.exec(line))?.[1];
  if (heading) return withoutMarks(heading).replace(/[\p{L}\p{N})]$/u, '$&:');
  if (line.startsWith('|')) return `• ${withoutMarks(line.replace(/^\| ?| ?\|$/g, '').replaceAll(' | ', ', '))}`;
  return withoutMarks(line.replace(/^[-*+] +/, '• '));
}

function withoutMarks(text: string): string {
  return text.replace(
    INLINE,
    (_whole, code?: string, label?: string, _mark?: string, stressed?: string) =>
      code ?? withoutMarks(label ?? stressed ?? ''),
  );
}
