export interface Run {
  kind: 'plain' | 'added' | 'removed' | 'header';
  text: string;
}

const DIFF_START = /^(?:@@ |diff --git |```diff|\*\*\* Begin Patch)/m;
const HEADER = /^(?:@@ |diff --git |index \w+\.\.|(?:---|\+\+\+) (?:[ab]\/|\/dev\/null))/;

/** Splits text into runs of whole lines, by their part in a diff. Put together, the runs are the text. */
export function diffRuns(text: string): Run[] {
  // Lines that only start with a dash are more likely a list, and so is the prose above a diff.
  const marked = text.search(DIFF_START);
  const start = marked < 0 && /^\+/m.test(text) && /^-/m.test(text) ? 0 : marked;
  if (start < 0) return [{ kind: 'plain', text }];
  const runs: Run[] = [];
  let offset = 0;
  for (const line of text.split(/(?<=\n)/)) {
    const kind = HEADER.test(line) ? 'header' : offset < start ? 'plain' : kindOf(line);
    const last = runs.at(-1);
    if (last?.kind === kind) last.text += line;
    else runs.push({ kind, text: line });
    offset += line.length;
  }
  return runs;
}

function kindOf(line: string): Run['kind'] {
  return line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'plain';
}
