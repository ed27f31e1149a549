// Putting `taskbell` on PATH, and taking it off again.
import { lstatSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { xdgConfig } from '../agents/entries';
import { UserError } from '../errors';
import type { Machine } from '../machine';
import { makePrivateFolder, readIfPresent } from '../private-files';
import { fromHome } from './command-name';
import { missingFolders, readConfig, swapConfig } from './config-file';
import { namesLauncher } from './launcher';
import { layoutOf } from './layout';
import { readLedger, updateLedger } from './ledger';
import { findOnPath, pathFolders } from './probe';

/** A `command` works at once. A `profile` line works in new terminals. */
export interface PathOffer {
  kind: 'command' | 'profile';
  file: string;
}

const PROFILE_LINE = 'export PATH="$PATH:$HOME/.taskbell/bin" # TaskBell';
const WINDOWS_COMMAND = '@"%USERPROFILE%\\.taskbell\\bin\\taskbell.cmd" %*\r\n';

/** Undefined if `taskbell` is on PATH already, or if there is no good place for it. */
export function pathOffer(machine: Machine): PathOffer | undefined {
  if (findOnPath(machine, 'taskbell')) return undefined;
  const folders = pathFolders(machine.env.PATH);
  const command = commandFiles(machine).find(
    (file) => folders.includes(dirname(file)) && !lstatSync(file, { throwIfNoEntry: false }),
  );
  if (command) return { kind: 'command', file: command };
  const profile = profileOf(machine);
  return profile && !readIfPresent(profile)?.includes(PROFILE_LINE) ? { kind: 'profile', file: profile } : undefined;
}

/** Completes "This adds …". */
export function describeOffer({ kind, file }: PathOffer, machine: Machine): string {
  return `${kind === 'profile' ? 'a line to ' : ''}${fromHome(file, machine)}`;
}

export function addToPath(machine: Machine, { kind, file }: PathOffer): void {
  const before = kind === 'profile' ? readConfig(file) : null;
  updateLedger(machine, (ledger) => {
    ledger.folders.push(...missingFolders(file));
    if (kind === 'profile') ledger.profile = { file, existed: before !== null };
  });
  makePrivateFolder(dirname(file));
  if (kind === 'profile') {
    const isEnded = !before || before.endsWith('\n');
    swapProfile(file, before, isEnded ? `${before ?? ''}${PROFILE_LINE}\n` : `${before}\n${PROFILE_LINE}`);
  } else if (machine.platform === 'win32') writeFileSync(file, WINDOWS_COMMAND);
  else symlinkSync(layoutOf(machine).launcher, file);
}

export function removeFromPath(machine: Machine): void {
  for (const file of commandFiles(machine)) {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    const isOurs = stats?.isSymbolicLink()
      ? namesLauncher(readlinkSync(file))
      : stats?.isFile() && readIfPresent(file) === WINDOWS_COMMAND;
    if (isOurs) rmSync(file);
  }
  const { file, existed } = readLedger(machine).profile ?? { file: profileOf(machine), existed: true };
  if (!file || !readIfPresent(file)?.includes(PROFILE_LINE)) return;
  const before = readConfig(file);
  const after = before?.replace(`${PROFILE_LINE}\n`, '').replace(`\n${PROFILE_LINE}`, '') ?? '';
  swapProfile(file, before, after === '' && !existed ? null : after);
}

function swapProfile(file: string, before: string | null, after: string | null): void {
  if (!swapConfig(file, before, after)) throw new UserError(`Another program is changing ${file}. Try again.`);
}

function commandFiles({ home, platform }: Machine): string[] {
  if (platform === 'win32') return [join(home, 'AppData', 'Local', 'Microsoft', 'WindowsApps', 'taskbell.cmd')];
  return [join(home, '.local', 'bin', 'taskbell'), join(home, 'bin', 'taskbell')];
}

function profileOf(machine: Machine): string | undefined {
  const { home, env, platform } = machine;
  switch (basename(env.SHELL ?? '')) {
    case 'zsh':
      return join(env.ZDOTDIR || home, '.zshrc');
    case 'bash':
      // A new .bash_profile would hide the user's .profile.
      if (platform !== 'darwin') return join(home, '.bashrc');
      return join(home, readIfPresent(join(home, '.bash_profile')) === undefined ? '.profile' : '.bash_profile');
    case 'fish':
      return join(xdgConfig(machine), 'fish', 'conf.d', 'taskbell.fish');
    default:
      return undefined;
  }
}
