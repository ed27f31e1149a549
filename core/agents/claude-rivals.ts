// Any other hook on Claude Code's dialog could approve a gated command with no word from the user, and in time to win.
import type * as ChildProcess from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Machine } from '../machine';
import { listIfPresent, readIfPresent } from '../private-files';
import { claudeSettings } from './claude-code';
import { Payload } from './payload';

const EVENT = 'PermissionRequest';
const OURS = /taskbell.*\bhook\W+claude-code\W+prompt\b/;
/** These bring hooks from places that are not searched. */
const FLAGS = /(?:^|[\s\0])--(?:settings|setting-sources|managed-settings|plugin-[a-z-]+|agents|add-dir)\b/;
const VARIABLES = /^CLAUDE_CODE_(?:PLUGIN_(?:DIRS|SEED_DIR|CACHE_DIR)|(?:MANAGED|REMOTE)_SETTINGS_PATH)$/;
const PROFILE = 'com.anthropic.claudecode.plist';
const MOST_ENTRIES = 3000;

/** Whether ours is sure to be the only one. On Windows neither its arguments nor its policy can be read in time. */
export function answersAlone(payload: Payload, machine: Machine, systemRoot: string = '/'): boolean {
  if (machine.platform === 'win32' || Object.keys(machine.env).some((name) => VARIABLES.test(name))) return false;
  const own = dirname(claudeSettings(machine));
  const projects = [machine.env.CLAUDE_PROJECT_DIR, payload.text('cwd')].flatMap((path) => (path ? upFrom(path) : []));
  const managed = join(
    systemRoot,
    machine.platform === 'darwin' ? 'Library/Application Support/ClaudeCode' : 'etc/claude-code',
  );
  const folders = [...new Set([own, ...[...projects, managed].map((folder) => join(folder, '.claude'))])];
  try {
    if (FLAGS.test(commandLineOf(machine)) || hasProfile(join(systemRoot, 'Library/Managed Preferences'))) return false;
    const dropIns = join(managed, 'managed-settings.d');
    const settings = [
      ...folders.flatMap((folder) => [join(folder, 'settings.json'), join(folder, 'settings.local.json')]),
      join(own, 'remote-settings.json'),
      join(managed, 'managed-settings.json'),
      ...listIfPresent(dropIns).map((name) => join(dropIns, name)),
    ].map(readJson);
    const handlers = settings.flatMap((file) => file.at('hooks').list(EVENT)).flatMap((group) => group.list('hooks'));
    const extras = folders.flatMap((folder) => ['skills', 'agents', 'commands'].map((name) => join(folder, name)));
    return (
      handlers.length === 1 &&
      OURS.test(JSON.stringify(handlers)) &&
      !mayDeclareHook([...extras, ...pluginPaths(settings, join(own, 'plugins'))])
    );
  } catch {
    return false;
  }
}

function upFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];
}

function commandLineOf({ env: { CLAUDE_PID: pid = '' }, platform }: Machine): string {
  if (!/^\d+$/.test(pid)) throw new Error('its process is not known');
  if (platform === 'linux') return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  // Loaded only now: every approval would wait for it.
  const { execFileSync }: typeof ChildProcess = require('node:child_process');
  return execFileSync('/bin/ps', ['-ww', '-o', 'args=', '-p', pid], { encoding: 'utf8', env: {}, timeout: 2000 });
}

/** A device's policy on macOS is a binary file, for the machine or in a folder for each user. */
function hasProfile(folder: string): boolean {
  return listIfPresent(folder).some((name) => name === PROFILE || existsSync(join(folder, name, PROFILE)));
}

function readJson(file: string): Payload {
  const json = Payload.parse(readIfPresent(file)?.trim() || '{}');
  if (!json) throw new Error(`${file} cannot be read`);
  return json;
}

/** A marketplace's listing can give a plugin hooks too, and a local one's plugins may run from where they lie. */
function pluginPaths(settings: Payload[], folder: string): string[] {
  const enabled = settings
    .flatMap((file) => Object.entries(file.at('enabledPlugins').toJSON() ?? {}))
    .flatMap(([id, isOn]) => (isOn ? id : []));
  const installed = readJson(join(folder, 'installed_plugins.json')).at('plugins');
  const markets = readJson(join(folder, 'known_marketplaces.json'));
  return enabled.flatMap((id) => {
    const copies = installed.list(id).flatMap((copy) => copy.text('installPath') ?? []);
    const market = markets.at(id.slice(id.lastIndexOf('@') + 1));
    const place = market.text('installLocation');
    if (copies.length === 0 || !place) throw new Error(`the plugin ${id} cannot be found`);
    return [...copies, market.at('source').has('path') ? place : join(place, '.claude-plugin')];
  });
}

/** Hooks are declared in JSON under any name, or in the front matter of a skill, an agent or a command. */
function mayDeclareHook(roots: string[]): boolean {
  const paths = new Set(roots);
  for (const path of paths) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      for (const name of listIfPresent(path))
        if (name !== 'node_modules' && name !== '.git') paths.add(join(path, name));
      if (paths.size > MOST_ENTRIES) return true;
    } else if (stats?.isFile() && /\.(?:json|md)$/i.test(path)) {
      const text = readFileSync(path, 'utf8');
      const declaring = /\.md$/i.test(path) ? /^\s*---[^]*?\n---/.exec(text)?.[0] : text;
      if (declaring?.includes(EVENT)) return true;
    }
  }
  return false;
}
