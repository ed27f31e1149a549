import { realpathSync } from 'node:fs';
import { parse } from 'dotenv';
import { UserError } from '../errors';
import { readIfPresent, unlessMissing, writePrivateFile } from '../private-files';
import { keyNamed } from './settings';

/** `null` takes a key out. */
export type SettingChanges = Record<string, string | null>;

const HEADER = '# TaskBell settings. Changes take effect at once. Keep this file private: the topic is a password.\n';

/** Changes the named keys, and keeps every other line as the user wrote it. */
export function saveSettings(file: string, changes: SettingChanges): void {
  const before = readIfPresent(file);
  if (before?.includes('\0')) throw new UserError(`${file} is not UTF-8 text. Save it again as UTF-8.`);
  const after = Object.entries(changes).reduce(
    (text, [name, value]) => withSetting(text, name, value),
    before ?? HEADER,
  );
  // A dotfile manager's link stays a link.
  if (after !== before) writePrivateFile(unlessMissing(() => realpathSync(file)) ?? file, after);
}

function withSetting(text: string, name: string, value: string | null): string {
  const key = keyNamed(name);
  if (value && key && key.read(value) === undefined) throw new UserError(`${name} must be ${key.expected}.`);
  const assignment = new RegExp(
    `^(\\uFEFF?[ \\t]*(?:export[ \\t]+)?)${name}[ \\t]*[=:][ \\t]*("[^"]*"|'[^']*'|\`[^\`]*\`|[^#\\r\\n]*?(?=[ \\t]*(?:#|$)))(.*)(\\r?\\n)?`,
    'gim',
  );
  if (value === null) return text.replace(assignment, '');
  const line = quoted(name, value);
  if (text.search(assignment) >= 0) {
    return text.replace(assignment, (whole: string, lead: string, old: string, rest: string, end: string = '') =>
      parse(`OLD=${old}`).OLD === value ? whole : `${lead}${line}${rest}${end}`,
    );
  }
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  return `${text}${text === '' || text.endsWith('\n') ? '' : lineEnd}${line}${lineEnd}`;
}

/** The format has no escapes, so this takes the first kind of quote under which the value reads back the same. */
function quoted(name: string, value: string): string {
  const line = ['"', "'", '`']
    .filter((quote) => !value.includes(quote))
    .map((quote) => `${name}=${quote}${value}${quote}`)
    .find((candidate) => parse(candidate)[name] === value);
  if (line === undefined || /[\r\n]|\\$/.test(value)) {
    throw new UserError(
      `${name} cannot hold that text. Use one line, with no final backslash and at most two kinds of quote.`,
    );
  }
  return line;
}
