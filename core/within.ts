import { isAbsolute, relative } from 'node:path';

/** The path from the folder, if it lies there. The folder itself is the empty path. */
export function pathWithin(folder: string, path: string): string | undefined {
  const route = relative(folder, path);
  return /^\.\.($|[\\/])/.test(route) || isAbsolute(route) ? undefined : route;
}
