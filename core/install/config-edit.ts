import type { ConfigEntry } from '../agents/adapter';
import { editJson, type JsonEntry, jsonHasOurs } from './json-config';
import { namesLauncher } from './launcher';
import { editToml, type TomlEntry, tomlHasOurs } from './toml-config';

/** A config's content; `null` where there is no file. */
export type ConfigText = string | null;

/** All that an agent's adapter may put in one file: with approvals off, and with them on. */
export interface FileEntries {
  plain: ConfigEntry[];
  gated: ConfigEntry[];
}

/**
 * The file as it was without us. `remembered` is the last edit's original, or undefined if that is lost. Our entries
 * are then still found, since they name the launcher.
 */
export function originalOf(text: ConfigText, entries: FileEntries, remembered?: ConfigText): ConfigText {
  const known = allOf(entries);
  if (hasOurs(text, known)) return remembered === undefined ? guessedOriginal(text, known) : remembered;
  return remembered !== undefined && leavesNoMark(known) ? remembered : text;
}

/** The config with the wanted entries, and no others of ours. */
export function withEntries(
  text: ConfigText,
  wanted: ConfigEntry[],
  entries: FileEntries,
  original: ConfigText,
): ConfigText {
  return rewrite(text, wanted, allOf(entries), original);
}

/** The original's exact bytes if nobody else has changed the file, and otherwise the file less our entries. */
export function withoutEntries(text: ConfigText, entries: FileEntries, remembered?: ConfigText): ConfigText {
  if (text === null) return null;
  const known = allOf(entries);
  if (remembered === undefined)
    return hasOurs(text, known) || leavesNoMark(known) ? guessedOriginal(text, known) : text;
  const isUnedited = [entries.plain, entries.gated].some((all) => rewrite(remembered, all, known, remembered) === text);
  return isUnedited ? remembered : rewrite(text, [], known, remembered);
}

export function allOf({ plain, gated }: FileEntries): ConfigEntry[] {
  return [...gated, ...plain];
}

/** Nothing proves that we created a shared file, so it stays, also if it is then empty. */
function guessedOriginal(text: ConfigText, known: ConfigEntry[]): ConfigText {
  return rewrite(text, [], known, known.every(isJson) ? '{}\n' : known.every(isToml) ? '' : null);
}

/** A file that gets only a permission has nothing in it that names the launcher. */
function leavesNoMark(known: ConfigEntry[]): boolean {
  return !hasOurs(rewrite(null, known, known, null), known);
}

export function hasOurs(text: ConfigText, known: ConfigEntry[]): boolean {
  if (text === null) return false;
  if (known.every(isJson)) return jsonHasOurs(text, known);
  if (known.every(isToml)) return tomlHasOurs(text, known);
  return namesLauncher(text.replaceAll('\\\\', '\\'));
}

function rewrite(text: ConfigText, wanted: ConfigEntry[], known: ConfigEntry[], original: ConfigText): ConfigText {
  let result: string;
  if (known.every(isJson)) {
    const needed = wanted.filter(isJson);
    // An entry for a list that must exist already is no reason to make a file.
    if (text === null && needed.every((entry) => entry.kind === 'json-item' && entry.onlyIfListed)) return null;
    result = editJson(text ?? '', needed, known, original ?? '');
  } else if (known.every(isToml)) {
    result = editToml(text ?? '', wanted.filter(isToml), known, original ?? '');
  } else {
    return wanted.find((entry) => entry.kind === 'file')?.text ?? (hasOurs(text, known) ? original : text);
  }
  return result.trim() === '' && original === null ? null : result;
}

function isJson(entry: ConfigEntry): entry is JsonEntry {
  return entry.kind.startsWith('json-');
}

function isToml(entry: ConfigEntry): entry is TomlEntry {
  return entry.kind === 'toml-table';
}
