// npm runs this before it packs a checkout or installs from git, and either may have no dependencies yet.
import { ensureDependencies } from './dependencies.mjs';

// In this one case npm would report success, and leave a link to a folder that it has deleted.
const isFromGit = /[\\/]git-clone[^\\/]*$/.test(process.cwd());
if (isFromGit && process.env.npm_config_global === 'true' && process.env.npm_config_install_links !== 'true') {
  console.error('npm cannot install TaskBell globally from git unless you add --install-links.');
  process.exit(1);
}

ensureDependencies();
await import('./build.mjs');
