// Puts the outside programs that tests run into .tools/. Usage: node scripts/tools.mjs [PROGRAM or TIER...]
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runNpm } from './dependencies.mjs';
import { findOnPath, findProgram, howToGet, PROGRAMS, TOOLS } from './programs.mjs';

const STALL_SECONDS = 20;
const INSTALL_LIMIT_MS = 240_000;

const wanted = Object.keys(PROGRAMS).filter((name) => isWanted(name, process.argv.slice(2)));
installFromConda(wanted.filter((name) => PROGRAMS[name].conda && !findProgram(name)));
// One failure means that the registry is out of reach, so the rest are not tried.
wanted.filter((name) => PROGRAMS[name].npm && isOutdated(name)).every(installFromNpm);
for (const name of wanted) if (!findProgram(name)) console.error(howToGet(name));

function isWanted(name, words) {
  const { apt, tiers } = PROGRAMS[name];
  if (words.length === 0 || words.includes(name)) return true;
  return !apt && words.some((word) => (tiers ? tiers.includes(word) : word !== 'unit' && !(word in PROGRAMS)));
}

function installFromConda(names) {
  if (names.length === 0 || !findOnPath('micromamba')) return;
  const prefix = join(TOOLS, 'conda');
  const packages = names.map((name) => PROGRAMS[name].conda);
  console.log(`Fetching ${packages.join(', ')}`);
  const verb = existsSync(join(prefix, 'conda-meta')) ? 'install' : 'create';
  spawnSync('micromamba', [verb, '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages], {
    stdio: ['ignore', 'ignore', 'inherit'],
    timeout: INSTALL_LIMIT_MS,
    env: { ...process.env, MAMBA_REMOTE_CONNECT_TIMEOUT_SECS: `${STALL_SECONDS}`, MAMBA_REMOTE_MAX_RETRIES: '1' },
  });
}

function isOutdated(name) {
  const { npm, file } = PROGRAMS[name];
  const found = findProgram(name);
  if (found && found !== join(TOOLS, file)) return false;
  return !existsSync(receiptOf(name)) || readFileSync(receiptOf(name), 'utf8') !== npm;
}

function installFromNpm(name) {
  const { npm } = PROGRAMS[name];
  const folder = join(TOOLS, PROGRAMS[name].folder);
  console.log(`Fetching ${npm}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{}');
  const patience = [`--fetch-timeout=${STALL_SECONDS * 1000}`, '--fetch-retries=0'];
  const installed = runNpm(['install', npm, ...patience], { cwd: folder, timeout: INSTALL_LIMIT_MS });
  if (installed) writeFileSync(receiptOf(name), npm);
  else rmSync(folder, { recursive: true, force: true });
  return installed;
}

/** Written last, so that an interrupted install is done again. */
function receiptOf(name) {
  return join(TOOLS, PROGRAMS[name].folder, 'installed');
}
