/** ntfy's web app shows about this many columns at phone width, and hides the rest to the right. */
const COLUMNS = 30;
/** Ends a row whose line goes on. */
export const GOES_ON = '↩';

/** Each line as rows that fit a phone. The text's own marks are spelled out, so that none can hide a line break. */
export function wrapRows(text: string): string[] {
  return text.replaceAll(GOES_ON, '⟨U+21A9⟩').split('\n').flatMap(wrapLine);
}

/** Markdown in which nothing of the rows is read as Markdown. */
export function fence(rows: string[]): string {
  const body = rows.join('\n');
  const longestRun = (body.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const marks = '`'.repeat(longestRun + 1);
  return `${marks}\n${body}\n${marks}`;
}

function wrapLine(text: string): string[] {
  const rows: string[] = [];
  let row = '';
  for (const character of text) {
    if (widthOf(row + character) > COLUMNS) {
      const wordStart = row.lastIndexOf(' ') + 1;
      const end = wordStart > COLUMNS / 2 ? wordStart : row.length;
      rows.push(row.slice(0, end) + GOES_ON);
      row = row.slice(end);
    }
    row += character;
  }
  return [...rows, row];
}

/** East Asian characters take two columns, and so do emoji, which are two units long already. */
function widthOf(text: string): number {
  return text.length + (text.match(/[\u2e80-\ud7ff\uff00-\uff60]/g)?.length ?? 0);
}
