import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from '../machine';
import { layoutOf } from './layout';
import { findOnPath } from './probe';
import { quotePosix, quotePowerShell } from './quoting';

/** What a person types to run TaskBell here: `taskbell` once that is on PATH, and until then its full path. */
export function taskbellCommand(machine: Machine): string {
  if (findOnPath(machine, 'taskbell')) return 'taskbell';
  const onWindows = machine.platform === 'win32';
  const { launcher } = layoutOf(machine);
  if (existsSync(launcher)) return onWindows ? `& ${quotePowerShell(launcher)}` : quotePosix(launcher);
  return `node ${(onWindows ? quotePowerShell : quotePosix)(join(__dirname, 'taskbell.cjs'))}`;
}

/** A path as people write it, and without their login name. */
export function fromHome(path: string, { home }: Pick<Machine, 'home'>): string {
  return path.startsWith(home) && /^[\\/]/.test(path.slice(home.length)) ? `~${path.slice(home.length)}` : path;
}
