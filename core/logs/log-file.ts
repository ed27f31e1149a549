import { closeSync, fstatSync, openSync, renameSync, rmSync, statSync, writeSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listIfPresent, makePrivateFolder, PRIVATE_FILE, unlessMissing } from '../private-files';

const ROTATE_AT = 1024 * 1024;
const KEPT_BYTES = 4 * ROTATE_AT;

/** Appends one JSON line with the time. A log that cannot be written never stops the work that it describes. */
export function appendLog(file: string, fields: Record<string, unknown>): void {
  try {
    const descriptor = unlessMissing(() => openSync(file, 'a', PRIVATE_FILE)) ?? create(file);
    let size: number;
    try {
      // One write in append mode, so that concurrent writers' lines never mix.
      writeSync(descriptor, `${JSON.stringify({ time: new Date().toISOString(), ...fields })}\n`);
      size = fstatSync(descriptor).size;
    } finally {
      closeSync(descriptor);
    }
    if (size >= ROTATE_AT) rotate(file);
  } catch {
    // There is nowhere left to report it; `doctor` checks that the logs can be written.
  }
}

/** The log's files, newest first. */
export function logFiles(file: string): string[] {
  const prefix = `${basename(file)}.`;
  const older = listIfPresent(dirname(file)).filter((name) => name.startsWith(prefix) && /\.\d+-\d+$/.test(name));
  return [
    file,
    ...older
      .toSorted()
      .toReversed()
      .map((name) => join(dirname(file), name)),
  ];
}

function create(file: string): number {
  makePrivateFolder(dirname(file));
  return openSync(file, 'a', PRIVATE_FILE);
}

/** Each rotation gets a name of its own, so two at once overwrite nothing. */
function rotate(file: string): void {
  renameSync(file, `${file}.${Date.now()}-${process.pid}`);
  let kept = 0;
  for (const older of logFiles(file).slice(1)) {
    if (kept >= KEPT_BYTES) rmSync(older, { force: true });
    else kept += statSync(older, { throwIfNoEntry: false })?.size ?? 0;
  }
}
