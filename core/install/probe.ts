import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Probe } from '../agents/adapter';
import type { Machine } from '../machine';

export function probeOf(machine: Machine): Probe {
  return { exists: existsSync, isOnPath: (program) => findOnPath(machine, program) !== undefined };
}

export function findOnPath(machine: Machine, program: string): string | undefined {
  const endings = machine.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  return pathFolders(machine.env.PATH)
    .flatMap((folder) => endings.map((ending) => join(folder, `${program}${ending}`)))
    .find(isProgram);
}

/** Without the folders that depend on the current project, such as those that npm adds for a script. */
export function pathFolders(path: string = ''): string[] {
  return path.split(delimiter).filter((folder) => isAbsolute(folder) && !folder.includes('node_modules'));
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
