// Enough of PowerShell's grammar to tell commands from data. It accepts any text: what is left open ends with the text.
import type { Walk } from './frame';

export type Block = Pipeline[];
export type Pipeline = Stage[];
export type Stage = Token[];
/** Pieces with no space between them, such as `$HOME\x` or `[IO.File]::Delete('x')`. */
export type Token = Piece[];
export type Piece =
  | { type: 'bare' | 'quoted' | 'variable' | 'operator'; text: string }
  | { type: 'group' | 'block' | 'table'; body: Block };

interface Cursor {
  text: string;
  at: number;
  walk: Walk;
}

export function parsePowerShell(text: string, walk: Walk): Block {
  const plain = text
    .replace(/[\u2018-\u201B]/g, "'")
    .replace(/[\u201C-\u201E]/g, '"')
    .replace(/[\u2013-\u2015]/g, '-');
  return readBlock({ text: plain, at: 0, walk }, undefined);
}

function take(cursor: Cursor, sticky: RegExp): string | undefined {
  sticky.lastIndex = cursor.at;
  const text = sticky.exec(cursor.text)?.[0];
  cursor.at += text?.length ?? 0;
  return text;
}

function takeUntil(cursor: Cursor, end: string): string | undefined {
  const at = cursor.text.indexOf(end, cursor.at);
  if (at < 0) {
    cursor.walk.spend(cursor.text.length - cursor.at);
    return undefined;
  }
  const text = cursor.text.slice(cursor.at, at);
  cursor.at = at + end.length;
  return text;
}

function readBlock(cursor: Cursor, closer: string | undefined): Block {
  let stage: Stage = [];
  let pipeline: Pipeline = [stage];
  const block: Block = [pipeline];
  while (cursor.at < cursor.text.length) {
    cursor.walk.spend(8);
    if (take(cursor, /[^\S\n]+|`\r?\n|#[^\n]*|[\d*]>&\d/y)) continue;
    if (take(cursor, /<#/y)) {
      takeUntil(cursor, '#>');
      continue;
    }
    const separator = take(cursor, /&&|\|\||\n[^\S\n]*\|(?!\|)|\|\s*|[;\n)}]/y);
    if (separator === undefined) {
      const operator = take(cursor, /[\d*]?>>?|,\s*|&|\+?=/y);
      stage.push(operator ? [{ type: 'operator', text: operator.trim() }] : readToken(cursor));
    } else if (separator === closer) {
      break;
    } else {
      stage = [];
      if (separator.trim() === '|') pipeline.push(stage);
      else {
        pipeline = [stage];
        block.push(pipeline);
      }
    }
  }
  return block;
}

function readToken(cursor: Cursor): Token {
  const token: Token = [];
  for (let pieces = readPieces(cursor); pieces; pieces = readPieces(cursor)) {
    cursor.walk.spend(8);
    for (const piece of pieces) token.push(piece);
    const next = cursor.text[cursor.at];
    const assigned = token.length <= 2 && token.at(-1)?.type === 'variable' && next === '=';
    if (assigned || next === '{' || token.at(-1)?.type === 'block') break;
  }
  if (token.length === 0) cursor.at++;
  return token;
}

function readPieces(cursor: Cursor): Piece[] | undefined {
  const opener = take(cursor, /[$@]?\(|@?\{/y);
  if (opener) {
    const type = opener === '{' ? 'block' : opener === '@{' ? 'table' : 'group';
    return [{ type, body: cursor.walk.nested(() => readBlock(cursor, type === 'group' ? ')' : '}')) }];
  }
  const quote = take(cursor, /@['"](?=\r?\n)|['"]/y);
  if (quote === '"') return readExpandable(cursor, '"');
  if (quote === "'") return [{ type: 'quoted', text: readVerbatim(cursor) }];
  if (quote) {
    const text = takeUntil(cursor, `\n${quote.charAt(1)}@`) ?? '';
    return quote === '@"' ? readExpandable({ ...cursor, text, at: 0 }, undefined) : [{ type: 'quoted', text }];
  }
  const variable = readVariable(cursor);
  if (variable) return [variable];
  const bare = take(cursor, /[^\s;|&(){},'"$>`]+|`[^\r\n]|\$/y);
  return bare ? [{ type: 'bare', text: bare.replace('`', '') }] : undefined;
}

/** An unclosed quote hides nothing: what follows it is read as commands. */
function readVerbatim(cursor: Cursor): string {
  let text = takeUntil(cursor, "'") ?? '';
  while (take(cursor, /'/y)) text += `'${takeUntil(cursor, "'") ?? ''}`;
  return text;
}

function readVariable(cursor: Cursor): Piece | undefined {
  const name = take(cursor, /\$(\{[\w:()]+\}|\w+(:\w+)?)/y);
  return name
    ? { type: 'variable', text: name.replace(/[${}]/g, '').replace(/^(env|script|global):/i, '') }
    : undefined;
}

function readExpandable(cursor: Cursor, closer: string | undefined): Piece[] {
  const pieces: Piece[] = [{ type: 'quoted', text: '' }];
  if (closer && !cursor.text.includes(closer, cursor.at)) return pieces;
  while (cursor.at < cursor.text.length) {
    cursor.walk.spend(8);
    if (take(cursor, /\$\(/y)) {
      pieces.push({ type: 'group', body: cursor.walk.nested(() => readBlock(cursor, ')')) });
      continue;
    }
    const variable = readVariable(cursor);
    const text = variable ? '' : (take(cursor, /[^"$`]+|`[\s\S]|""|[\s\S]/y) ?? '');
    if (text === closer) break;
    pieces.push(variable ?? { type: 'quoted', text: text === '`n' ? '\n' : text.replace(/^`|^"(?=")/, '') });
  }
  return pieces;
}
