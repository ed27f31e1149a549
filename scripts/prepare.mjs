// npm runs this before it packs a checkout or installs from git, and either may have no dependencies yet.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ensureDependencies } from './dependencies.mjs';

// For a global install from git, npm 11 first links its temporary clone into place, then unpacks through that link and
// deletes the clone. This script's second run comes just before the unpacking, and puts a real folder there.
const { npm_config_global_prefix: prefix = '', _PACOTE_NO_PREPARE_: isFirstRun } = process.env;
const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'taskbell');
const isFromGit = /[\\/]git-clone[^\\/]*$/.test(process.cwd());
if (isFromGit && !isFirstRun && existsSync(installed) && realpathSync(installed) === realpathSync('.')) {
  unlinkSync(installed);
  mkdirSync(installed);
}

ensureDependencies();
await import('./build.mjs');
