import { lstatSync, rmSync, writeFileSync } from 'node:fs';
import { codeOf } from '../errors';
import type { Machine } from '../machine';
import { layoutOf } from './layout';

/** Far longer than the work takes, so a lock this old was left by a crash. */
const ABANDONED_MS = 5000;
const LOOK_EVERY_MS = 5;

let isHeld = false;

/** Runs `work` while no other set-up or uninstall runs its own. Without TaskBell's folder there is nothing to guard. */
export function whileLocked<T>(machine: Machine, work: () => T): T {
  const { lock } = layoutOf(machine);
  if (isHeld || !take(lock)) return work();
  isHeld = true;
  try {
    return work();
  } finally {
    isHeld = false;
    rmSync(lock, { force: true });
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
    const takenAt = lstatSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - takenAt) > ABANDONED_MS) rmSync(lock, { force: true, recursive: true });
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOOK_EVERY_MS);
  }
}
