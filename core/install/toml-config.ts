import { isDeepStrictEqual } from 'node:util';
import { parse, parseDocument, patch } from '@decimalturn/toml-patch';
import type { ConfigEntry, Json } from '../agents/adapter';
import { messageOf } from '../errors';
import { ConfigProblem, lineEndOf } from './config-problem';
import { namesLauncher } from './launcher';
import { holds, isTable } from './values';

export type TomlEntry = Extract<ConfigEntry, { kind: 'toml-table' }>;

/** The text with the wanted tables and no others of ours. A table of the same name in `original` comes back. */
export function editToml(text: string, wanted: TomlEntry[], known: TomlEntry[], original: string): string {
  const unwanted = known.filter(({ path }) => !wanted.some((entry) => isDeepStrictEqual(entry.path, path)));
  const cleared = unwanted.reduce((result, { path }) => {
    if (!isOurs(valueAt(parseToml(result), path))) return result;
    const theirs = valueAt(parseToml(original), path);
    return theirs === undefined ? withoutTable(result, path) : patched(result, path, theirs);
  }, text);
  return wanted.reduce(withTable, cleared);
}

export function tomlHasOurs(text: string, known: TomlEntry[]): boolean {
  const document = parseToml(text);
  return known.some(({ path }) => isOurs(valueAt(document, path)));
}

function isOurs(table: unknown): boolean {
  return (
    isTable(table) &&
    namesLauncher(
      Object.values(table)
        .flat()
        .filter((value) => typeof value === 'string'),
    )
  );
}

/** A table under its own header, as the agent writes them. The library's dotted key would clash with a later header. */
function withTable(text: string, { path, value }: TomlEntry): string {
  if (holds(valueAt(parseToml(text), path), value)) return text;
  const rest = withoutTable(text, path);
  const lineEnd = lineEndOf(text);
  const lines = [`[${path.map(renderKey).join('.')}]`, ...Object.entries(value).map(renderPair)].join(lineEnd);
  const [, body = '', ending = ''] = /^(.*?)(\r?\n)?$/s.exec(rest) ?? [];
  const result = /^\uFEFF?$/.test(rest) ? rest + lines + lineEnd : body + lineEnd + lineEnd + lines + ending;
  // A header cannot extend an inline table.
  return isValid(result) ? result : patched(rest, path, value);
}

function withoutTable(text: string, path: string[]): string {
  if (valueAt(parseToml(text), path) === undefined) return text;
  const table = parseDocument(text)
    .cst.filter((block) => 'items' in block)
    .find(({ key }) => isDeepStrictEqual(key.item.value.slice(0, path.length), path));
  if (!table) return patched(text, path, undefined);
  // Comments after the last key are about what comes next.
  const last = table.items.findLast((item) => 'key' in item) ?? table.key;
  const [bom = ''] = /^\uFEFF/.exec(text) ?? [];
  const lines = text.slice(bom.length).split(/(?=\r\n|(?<!\r)\n)/);
  const offset = text.startsWith('\n', bom.length) || text.startsWith('\r\n', bom.length) ? 1 : 0;
  const before = lines.slice(0, table.key.loc.start.line - 1 - offset).join('');
  const after = lines.slice(last.loc.end.line - offset).join('');
  const isFirst = table.key.loc.start.line === 1;
  return withoutTable(
    bom + (isFirst ? after.replace(/^(\r?\n){1,2}/, '') : before.replace(/\r?\n$/, '') + after),
    path,
  );
}

/** For the forms that have no header of their own. Undefined takes the key out. */
function patched(text: string, path: string[], value: unknown): string {
  const document = parseToml(text);
  let table = document;
  for (const key of path.slice(0, -1)) {
    const inner = (table[key] ??= {});
    if (!isTable(inner)) throw new ConfigProblem(`"${key}" should be a table`);
    table = inner;
  }
  const name = path.at(-1) ?? '';
  if (value === undefined) delete table[name];
  else table[name] = value;
  const result = patch(text, document);
  if (isValid(result) && isDeepStrictEqual(structuredClone(parse(result)), structuredClone(document))) return result;
  throw new ConfigProblem(
    `"${path[0]}" cannot be changed safely in the form that it has. Give each entry a [header] of its own`,
  );
}

function parseToml(text: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (error) {
    const line = isTable(error) && typeof error.line === 'number' ? error.line : undefined;
    // The lines before the last quote the file, which may hold secrets.
    throw new ConfigProblem(`it is not valid TOML (${messageOf(error).split('\n').at(-1)})`, line);
  }
}

function isValid(text: string): boolean {
  try {
    parse(text);
    return true;
  } catch {
    return false;
  }
}

function valueAt(document: unknown, path: string[]): unknown {
  return path.reduce((table, key) => (isTable(table) ? table[key] : undefined), document);
}

function renderPair([key, value]: [string, Json]): string {
  return `${renderKey(key)} = ${renderValue(value)}`;
}

function renderKey(key: string): string {
  return /^[\w-]+$/.test(key) ? key : JSON.stringify(key);
}

function renderValue(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(renderValue).join(', ')}]`;
  return isTable(value) ? `{ ${Object.entries(value).map(renderPair).join(', ')} }` : JSON.stringify(value);
}
