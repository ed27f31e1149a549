import { posix, win32 } from 'node:path';
import type { Machine } from '../machine';

/** What set-up puts in ~/.taskbell. */
export interface Layout {
  /** The one path that agents' configs name. It is the same for every version. */
  launcher: string;
  /** The bundles. */
  runtime: string;
  runtimeRecord: string;
  /** Which configs hold our entries. */
  ledger: string;
  /** Exists while a set-up writes, or the ledger is being changed. */
  lock: string;
  /** Each of those configs as it was before. */
  originals: string;
  backups: string;
}

export function layoutOf({ home, platform }: Pick<Machine, 'home' | 'platform'>): Layout {
  const inData = (...names: string[]): string =>
    (platform === 'win32' ? win32 : posix).join(home, '.taskbell', ...names);
  return {
    launcher: inData('bin', platform === 'win32' ? 'taskbell.cmd' : 'taskbell'),
    runtime: inData('runtime'),
    runtimeRecord: inData('runtime.json'),
    ledger: inData('installed.json'),
    lock: inData('set-up.lock'),
    originals: inData('originals'),
    backups: inData('backups'),
  };
}
