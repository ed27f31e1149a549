import { join } from 'node:path';
import { pathFolders } from '../install/probe';
import { readRuntimeRecord } from '../install/runtime-record';
import type { Machine } from '../machine';

const POSIX_FOLDERS = [
  '/opt/homebrew/bin',
  '/usr/local/bin',
  '/usr/bin',
  '/bin',
  '/usr/sbin',
  '/opt/local/bin',
  '/run/current-system/sw/bin',
];
const POWERSHELL_FOLDER = 'System32/WindowsPowerShell/v1.0';

/** Where a notifier may come from. It can approve a command, so no repository may have a say in this. */
export function trustedFolders(machine: Machine): string[] {
  const system =
    machine.platform === 'win32'
      ? [join(machine.env.SystemRoot ?? 'C:\\Windows', POWERSHELL_FOLDER)]
      : [...POSIX_FOLDERS, join('/mnt/c/Windows', POWERSHELL_FOLDER)];
  return [...pathFolders(readRuntimeRecord(machine)?.path), ...system];
}
