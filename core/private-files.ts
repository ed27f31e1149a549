import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from './errors';

export const PRIVATE_FILE = 0o600;

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Readers see the old text or the new, never a part. The folder must exist. */
export function replaceFile(file: string, content: string | Uint8Array, mode: number = PRIVATE_FILE): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function writePrivateFile(file: string, content: string | Uint8Array, mode?: number): void {
  makePrivateFolder(dirname(file));
  replaceFile(file, content, mode);
}

export function readIfPresent(file: string): string | undefined {
  return unlessMissing(() => readFileSync(file, 'utf8'));
}

export function listIfPresent(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}
