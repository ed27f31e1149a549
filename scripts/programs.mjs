// The outside programs that tests run: where each comes from, and how it is found.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const TOOLS = fileURLToPath(new URL('../.tools', import.meta.url));

const fromConda = (conda, file, commands, tiers) => ({ conda, file: join('conda', file), commands, tiers });
const fromSystem = (apt, ...commands) => ({ apt, commands });
// An agent is never taken from PATH: that one is the developer's own, of any version, maybe behind a wrapper.
const fromNpm = (npm, bin, tiers = ['agents']) => ({
  npm,
  folder: join('npm', bin),
  file: join('npm', bin, 'node_modules', '.bin', bin),
  commands: [],
  tiers,
});

/** `tiers` lists the tiers that make `npm test` fetch the program; with none listed, every tier but `unit` does. */
export const PROGRAMS = {
  ntfy: fromConda('ntfy=2.21.0', 'bin/ntfy', ['ntfy']),
  // The package's own wrapper splits arguments on spaces, so the entry script is run directly.
  'code-server': fromConda(
    'code-server=4.114.0',
    'share/code-server/out/node/entry.js',
    ['code-server'],
    ['editor', 'package'],
  ),
  node22: fromConda('nodejs=22', 'bin/node', [], ['agents', 'editor', 'package']),
  'claude-code': fromNpm('@anthropic-ai/claude-code@2.1.358', 'claude'),
  codex: fromNpm('@openai/codex@0.177.4', 'codex'),
  'gemini-cli': fromNpm('@google/gemini-cli@0.72.0', 'gemini'),
  copilot: fromNpm('@github/copilot@1.0.102', 'copilot'),
  opencode: fromNpm('opencode-ai@1.19.5', 'opencode'),
  nanocoder: fromNpm('@nanocollective/nanocoder@1.30.0', 'nanocoder'),
  'cc-safety-net': fromNpm('cc-safety-net@2.4.5', 'cc-safety-net', ['bench']),
  chromium: fromSystem('chromium', 'chromium', 'chromium-browser', 'google-chrome'),
  tmux: fromSystem('tmux', 'tmux'),
  openssl: fromSystem('openssl', 'openssl'),
  dunst: fromSystem('dunst', 'dunst'),
  dunstctl: fromSystem('dunst', 'dunstctl'),
  'notify-send': fromSystem('libnotify-bin', 'notify-send'),
  'dbus-daemon': fromSystem('dbus', 'dbus-daemon'),
  gdbus: fromSystem('libglib2.0-bin', 'gdbus'),
  xvfb: fromSystem('xvfb', 'Xvfb'),
};

/** The program's path: from its variable, else the tools folder, else PATH. */
export function findProgram(name) {
  const { file, commands } = PROGRAMS[name];
  const candidates = [process.env[variableOf(name)], file && join(TOOLS, file), ...commands.map(findOnPath)];
  return candidates.find((path) => path && existsSync(path));
}

export function findOnPath(command) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => join(folder, command)).find((path) => existsSync(path));
}

export function howToGet(name) {
  const { apt, conda } = PROGRAMS[name];
  const fetch = `${conda ? 'install micromamba and ' : ''}run "node scripts/tools.mjs ${name}"`;
  return `${name} is missing: ${apt ? `install the system package "${apt}"` : fetch}, or set ${variableOf(name)} to its path`;
}

function variableOf(name) {
  return `TASKBELL_TEST_${name.toUpperCase().replaceAll('-', '_')}`;
}
