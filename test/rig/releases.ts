import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { VERSION } from '../../core/version';
import { ROOT, type Sandbox } from './sandbox';

/** A copy of the built programs that takes itself for another release. */
export function releaseAs(sandbox: Sandbox, version: string): string {
  const folder = join(sandbox.root, version);
  cpSync(join(ROOT, 'dist'), folder, { recursive: true });
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.cjs'))) {
    sandbox.write(join(folder, name), sandbox.read(join(folder, name)).replaceAll(`"${VERSION}"`, `"${version}"`));
  }
  return folder;
}
