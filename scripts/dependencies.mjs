// Lets `npm start` and `npm test` work on a fresh clone. Imports nothing but Node itself.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Runs `npm ci` unless every dependency is there at its pinned version. Exits if that fails. */
export function ensureDependencies() {
  const pins = Object.entries(readManifest(ROOT).devDependencies);
  if (pins.every(([name, version]) => readManifest(join(ROOT, 'node_modules', name))?.version === version)) return;
  console.error('Installing dependencies (npm ci)');
  if (runNpm(['ci', '--global=false', '--include=dev', '--ignore-scripts'], { cwd: ROOT })) return;
  console.error('npm ci failed: check the connection to the npm registry, then try again.');
  process.exit(1);
}

/** Runs npm quietly and says whether it succeeded. */
export function runNpm(args, options) {
  const { status } = spawnSync('npm', [...args, '--no-audit', '--no-fund', '--loglevel=error'], {
    stdio: ['ignore', 'ignore', 'inherit'],
    // There npm is a batch file.
    shell: process.platform === 'win32',
    ...options,
  });
  return status === 0;
}

function readManifest(folder) {
  const file = join(folder, 'package.json');
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}
