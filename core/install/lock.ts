import { lstatSync, rmSync, writeFileSync } from 'node:fs';
import { codeOf } from '../errors';
import type { Machine } from '../machine';
import { readIfPresent } from '../private-files';
import { processExists } from '../processes';
import { layoutOf } from './layout';

/** A holder on another host, or one that has yet to write its process id, cannot be seen. It gets this long. */
const UNSEEN_HOLDER_MS = 5000;
/** Far longer than the work takes on the largest configs, so by then the id belongs to another process. */
const LIVE_HOLDER_MS = 60_000;
const LOOK_EVERY_MS = 5;

let isHeld = false;

/** Runs `work` while no other set-up or uninstall runs its own. Without TaskBell's folder there is nothing to guard. */
export function whileLocked<T>(machine: Machine, work: () => T): T {
  const { lock } = layoutOf(machine);
  if (isHeld || !take(lock)) return work();
  const signature = sign(lock);
  isHeld = true;
  try {
    return work();
  } finally {
    isHeld = false;
    if (holderOf(lock) === signature) rmSync(lock, { force: true });
  }
}

function take(lock: string): boolean {
  for (;;) {
    try {
      writeFileSync(lock, '', { flag: 'wx' });
      return true;
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return false;
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    if (isAbandoned(lock)) rmSync(lock, { force: true, recursive: true });
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOOK_EVERY_MS);
  }
}

/** Returns the holder that the lock now names. On a full disk it stays empty, and the work may still need no room. */
function sign(lock: string): number {
  try {
    writeFileSync(lock, String(process.pid));
    return process.pid;
  } catch {
    return 0;
  }
}

function isAbandoned(lock: string): boolean {
  const holder = holderOf(lock);
  const patience = holder && processExists(holder) ? LIVE_HOLDER_MS : UNSEEN_HOLDER_MS;
  const takenAt = lstatSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  return Math.abs(Date.now() - takenAt) > patience;
}

function holderOf(lock: string): number | undefined {
  return lstatSync(lock, { throwIfNoEntry: false })?.isFile() ? Number(readIfPresent(lock)) : undefined;
}
