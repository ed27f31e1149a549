// `npm start` installs, builds and gives the tour. `npm start -- ARGS` runs a taskbell command instead.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ensureDependencies, ROOT } from './dependencies.mjs';

const args = process.argv.slice(2);
ensureDependencies();
// Stdout is the command's own: it may be JSON, or the MCP protocol.
node([join(ROOT, 'scripts/build.mjs')], { stdio: ['ignore', 2, 2] });

// The child gets Ctrl-C too, and decides how this ends.
process.on('SIGINT', () => {});
if (args.length > 0) node([join(ROOT, 'dist/taskbell.cjs'), ...args], { cwd: process.env.INIT_CWD });
else node(['--require', 'tsx/cjs', join(ROOT, 'scripts/tour/main.ts')], { cwd: ROOT });

function node(words, options) {
  const { status } = spawnSync(process.execPath, words, { stdio: 'inherit', ...options });
  if (status !== 0) process.exit(status ?? 130);
}
