// Reading and writing files that belong to someone else.
import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { codeOf } from '../errors';
import { makePrivateFolder, PRIVATE_FILE, unlessMissing } from '../private-files';
import type { ConfigText } from './config-edit';
import { ConfigProblem } from './config-problem';

const LONGEST_CONFIG = 64 * 1024 * 1024;

export function readConfig(file: string): ConfigText {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isFile()) throw new ConfigProblem('it is not a regular file');
  if (stats.size > LONGEST_CONFIG) throw new ConfigProblem('it is larger than 64 MiB');
  const bytes = fs.readFileSync(file);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new ConfigProblem('it is not saved as UTF-8');
  return bytes.toString();
}

/** Writes through links, and keeps the mode and owner. Returns false if the file no longer holds `expected`. */
export function swapConfig(file: string, expected: ConfigText, text: ConfigText): boolean {
  const target = targetOf(file);
  const isAsExpected = (): boolean => readConfig(target) === expected;
  if (text === null) {
    if (!isAsExpected()) return false;
    fs.rmSync(target, { force: true });
    return true;
  }
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  // A rename would get around a file that was made read-only on purpose.
  if (stats) fs.accessSync(target, fs.constants.W_OK);
  else makePrivateFolder(dirname(target));
  const draft = `${target}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(draft, text, { mode: PRIVATE_FILE, flush: true });
    const canReplace = !stats || (stats.nlink === 1 && madeLike(draft, stats));
    if (!isAsExpected()) return false;
    if (!canReplace || !renamed(draft, target)) fs.writeFileSync(target, text);
    return true;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** The folders that writing the file would create, deepest first. */
export function missingFolders(file: string): string[] {
  const folder = dirname(file);
  return folder === file || fs.existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** Returns the folders that are still there. */
export function removeEmptyFolders(folders: string[]): string[] {
  return folders
    .toSorted((a, b) => b.length - a.length)
    .filter((folder) => {
      try {
        fs.rmdirSync(folder);
        return false;
      } catch (error) {
        return codeOf(error) !== 'ENOENT';
      }
    });
}

/** A link whose target is still missing is followed too. */
function targetOf(file: string): string {
  const real = unlessMissing(() => fs.realpathSync(file));
  if (real || !fs.lstatSync(file, { throwIfNoEntry: false })) return real ?? file;
  return targetOf(resolve(fs.realpathSync(dirname(file)), fs.readlinkSync(file)));
}

/** Gives the draft the file's owner, group and mode. False if the user may not, as with a file that they only share. */
function madeLike(draft: string, { uid, gid, mode }: fs.Stats): boolean {
  try {
    fs.chownSync(draft, uid, gid);
    fs.chmodSync(draft, mode);
    return true;
  } catch {
    return false;
  }
}

/** A file that is mounted by itself, as dev containers do with agents' configs, can only be written in place. */
function renamed(draft: string, target: string): boolean {
  try {
    fs.renameSync(draft, target);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EBUSY') return false;
    throw error;
  }
}
