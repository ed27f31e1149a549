import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

export interface Checkout {
  project: string;
  branch?: string;
}

/** Names a folder's project and branch from git's own files. Running git would cost more than the whole hook. */
export function describeCheckout(cwd: string): Checkout {
  try {
    for (let folder = resolve(cwd); folder !== dirname(folder); folder = dirname(folder)) {
      const marker = join(folder, '.git');
      const found = statSync(marker, { throwIfNoEntry: false });
      if (!found) continue;
      // In a worktree or submodule, .git is a file that points at the real folder.
      const gitFolder = found.isDirectory() ? marker : resolve(folder, firstLine(marker).replace('gitdir: ', ''));
      const head = firstLine(join(gitFolder, 'HEAD'));
      const branch = head.startsWith('ref: ') ? head.replace(/^ref: (refs\/heads\/)?/, '') : head.slice(0, 7);
      return { project: basename(folder), branch: /^[^.\s]\S{0,199}$/.test(branch) ? branch : undefined };
    }
  } catch {
    // An unreadable repository still has a folder name.
  }
  return { project: basename(cwd) || cwd };
}

/** A repository chooses these files, so a device or a huge one must not stall the hub. */
function firstLine(file: string): string {
  const found = statSync(file);
  return found.isFile() && found.size < 4096 ? (readFileSync(file, 'utf8').split('\n')[0] ?? '').trim() : '';
}
