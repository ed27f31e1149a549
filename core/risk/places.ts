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
  return path === '/' || [project, home].some((folder) => matchesGlob(`${plain(path)}/*`, `${plain(folder)}/`));
}

/** On macOS, /tmp and /var are links into /private. */
function plain(path: string): string {
  return path.toLowerCase().replace(/^\/private(?=\/(tmp|var)\b)/, '');
}

const TEMP_ROOT =
  /^(\/(tmp|var\/tmp|var\/folders(\/[^/]+\/[^/]+\/t)?|dev\/shm|c\/(windows\/)?te?mp)|.*?\/appdata\/local\/temp)\/(?=.)/;

export function isTemporary(path: string, places: Places): boolean {
  const target = plain(path);
  const root = TEMP_ROOT.exec(target)?.[0];
  if (root === undefined || holdsWork(path, places) || /^\*+$/.test(target.slice(root.length))) return false;
  return [places.project, places.home].map(plain).every((folder) => {
    if (!folder.startsWith(root)) return true;
    // The working folder may lie deep in its project, so all that shares its top folder counts as work, but for a tmp/.
    const [top = '', ...below] = target.slice(root.length).split('/');
    const anyText = top.slice(0, 300).replace(/\?|\[[^\]]*\]|\uE000[^\uE001]*\uE001/g, '*');
    if (!matchesGlob(anyText, folder.slice(root.length).split('/')[0] ?? '')) return true;
    return !isWithin(target, folder) && /^te?mp$/.test(below[0] ?? '');
  });
}

const MAX_SHOWN_LENGTH = 40;

/** A path as a reason names it: short, on one line, and relative to the project or the home folder. */
export function shownPath(path: string, { project, home }: Places): string {
  let shown = path.replace(/^\/(?=\uE000)/, '');
  if (path !== project && project !== '/' && isWithin(path, project)) shown = path.slice(project.length + 1);
  else if (home !== '/' && isWithin(path, home)) shown = `~${path.slice(home.length)}`;
  else if (/^\/[a-z]\//.test(path)) shown = `${path.charAt(1).toUpperCase()}:${path.slice(2)}`;
  shown = readable(shown).replace(/[\p{C}\u2028\u2029]/gu, '?');
  return shown.length > MAX_SHOWN_LENGTH ? `…${shown.slice(1 - MAX_SHOWN_LENGTH)}` : shown;
}
