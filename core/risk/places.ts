import type { Places } from './call';
import { matchesGlob } from './pattern';
import { isUnknown, readable } from './unknown';

/** Makes a path absolute and plain without touching the disk. `C:\x` becomes `/c/x`, as in Git Bash. */
export function resolvePath(path: string, cwd: string, home: string): string {
  let slashed = path.replaceAll('\\', '/');
  if (slashed.startsWith('~')) slashed = slashed.replace(/^~(?=\/|$)/, () => home).replace(/^~(?=\w)/, '/home/');
  if (slashed.includes(':'))
    slashed = slashed.replace(/^(?:\/\/\?\/)?([a-z]):(?=\/|$)/i, (_, drive: string) => `/${drive.toLowerCase()}`);
  const isRooted = slashed.startsWith('/') || isUnknown(slashed.charAt(0));
  const segments: string[] = [];
  for (const segment of (isRooted ? slashed : `${cwd}/${slashed}`).split('/')) {
    if (segment === '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return `/${segments.join('/')}`;
}

/** Ignores letter case, as macOS and Windows do. */
export function isWithin(path: string, folder: string): boolean {
  return folder === '/' || `${path}/`.toLowerCase().startsWith(`${folder}/`.toLowerCase());
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function isGlob(path: string): boolean {
  return /[*?]|\[[^[\]]{1,12}\](?![^/]*\.[jt]sx?$)(?!\/)/.test(path.slice(-1000));
}

/** Whether the path is the user's own work, wherever the project and the home folder happen to live. */
export function isPersonal(path: string, { project, home }: Places): boolean {
  const isFolderOfItsOwn = (folder: string): boolean => !/^\/(private\/)?(tmp|var\/tmp|etc|usr|var|opt)?$/.test(folder);
  return [project, home].some((folder) => isFolderOfItsOwn(folder) && isWithin(path, folder));
}

/** Whether the project or the home folder is, or matches, the path or something below it. */
export function holdsWork(path: string, { project, home }: Places): boolean {
  return (
    path === '/' || [project, home].some((folder) => matchesGlob(`${path}/*`.toLowerCase(), `${folder}/`.toLowerCase()))
  );
}

export function isTemporary(path: string, places: Places): boolean {
  if (holdsWork(path, places)) return false;
  if (/\/appdata\/local\/temp\/./i.test(path) && !isWithin(path, places.project)) return true;
  const inTempFolder = /^(\/private)?\/(tmp|var\/tmp|var\/folders|dev\/shm|c\/(windows\/)?te?mp)\/(?!\*+$)./i;
  return inTempFolder.test(path) && !isPersonal(path, places);
}

const MAX_SHOWN_LENGTH = 40;

/** A path as a reason names it: short, on one line, and relative to the project or the home folder. */
export function shownPath(path: string, { project, home }: Places): string {
  let shown = path.replace(/^\/(?=\uE000)/, '');
  if (path !== project && project !== '/' && isWithin(path, project)) shown = path.slice(project.length + 1);
  else if (home !== '/' && isWithin(path, home)) shown = `~${path.slice(home.length)}`;
  shown = readable(shown).replace(/[\p{C}\u2028\u2029]/gu, '?');
  return shown.length > MAX_SHOWN_LENGTH ? `…${shown.slice(1 - MAX_SHOWN_LENGTH)}` : shown;
}
