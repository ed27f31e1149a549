import { rmSync, statSync, writeFileSync } from 'node:fs';
import { codeOf } from '../errors';
import type { Machine } from '../machine';
import { layoutOf } from './layout';

/** Far longer than the work takes, so a lock this old was left by a crash. */
const ABANDONED_MS = 5000;
const LOOK_EVERY_MS = 5;

/** Runs `work` while no other set-up or uninstall runs its own. Without TaskBell's folder there is nothing to guard. */
export function whileLocked(machine: Machine, work: () => void): void {
  const { lock } = layoutOf(machine);
  for (;;) {
    try {
      writeFileSync(lock, '', { flag: 'wx' });
      break;
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return work();
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    const takenAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - takenAt) > ABANDONED_MS) rmSync(lock, { force: true });
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOOK_EVERY_MS);
  }
  try {
    work();
  } finally {
    rmSync(lock, { force: true });
  }
}
