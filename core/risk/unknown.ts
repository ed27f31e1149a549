// Text that only running the command would reveal is stood in for by a name between two private-use characters.
// No shell gives those a meaning, so a stand-in survives being passed to `sh -c` and parsed again.

export function unknown(name: string): string {
  return `\uE000${name}\uE001`;
}

export const OUTPUT = '\uE000@output\uE001';
export const DOWNLOAD = '\uE000@download\uE001';
export const SECRET = '\uE000@secret\uE001';
export const ENVIRONMENT = '\uE000@environment\uE001';

export function isUnknown(text: string): boolean {
  return text.includes('\uE000');
}

/** The variables whose unknown values are part of `text`. */
export function variablesIn(text: string): string[] {
  return isUnknown(text) ? (text.match(/(?<=\uE000)\w+(?=\uE001)/g) ?? []) : [];
}

/** Unknown text made from `sources`, which keeps the marks of where they came from. */
export function derivedFrom(...sources: (string | undefined)[]): string {
  const marks = [DOWNLOAD, SECRET, ENVIRONMENT].filter((mark) => sources.some((source) => source?.includes(mark)));
  return OUTPUT + marks.join('');
}

/** Stands in for the contents of a file, as when it is redirected to a program's input. */
export function contentsOf(path: string): string {
  return unknown(`@file:${encodeURIComponent(path.replace(/[\uD800-\uDFFF]/g, '_'))}`);
}

export function fileBehind(text: string | undefined): string | undefined {
  if (!text?.startsWith('\uE000@file:')) return undefined;
  const path = /^\uE000@file:([^\uE001]*)\uE001$/.exec(text)?.[1];
  return path === undefined ? undefined : decodeURIComponent(path);
}

export function readable(text: string): string {
  return text.replace(/\uE000([^\uE000\uE001]*)\uE001/g, (_, name: string) => (/^\w+$/.test(name) ? `$${name}` : '…'));
}
