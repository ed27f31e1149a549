// Our entries in the agents' configs: where they are, what would change, and changing it.
import { existsSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Adapter, ConfigEntry, Setup } from '../agents/adapter';
import { codeOf, messageOf } from '../errors';
import type { Machine } from '../machine';
import { listIfPresent, readIfPresent, writePrivateFile } from '../private-files';
import { fromHome } from './command-name';
import {
  allOf,
  type ConfigText,
  type FileEntries,
  hasOurs,
  originalOf,
  withEntries,
  withoutEntries,
} from './config-edit';
import { missingFolders, readConfig, removeEmptyFolders, swapConfig } from './config-file';
import { ConfigProblem } from './config-problem';
import { launcherOf } from './launcher';
import { layoutOf } from './layout';
import { readLedger, readOriginal, saveOriginal, updateLedger } from './ledger';
import { probeOf } from './probe';

/** Which of its entries an agent should have. */
export type Goal = keyof FileEntries | 'none';

export interface AgentFile extends FileEntries {
  agent: string;
  file: string;
}

export type FileChange =
  /** `entries` are ours that the file then has. */
  | { file: string; action: 'create' | 'edit' | 'delete' | 'unchanged'; entries: ConfigEntry[] }
  /** The file is left alone. `problem` is one line that names it, the cause and the cure. */
  | { file: string; action: 'failed'; problem: string };

const WRITE_ATTEMPTS = 5;
const KEPT_BACKUPS = 5;

export function setupOf(machine: Machine, approvals: boolean): Setup {
  return { machine, probe: probeOf(machine), launcher: launcherOf(machine), approvals };
}

/** The files that the agent reads now, and those that it read under other variables at an earlier set-up. */
export function filesOf(machine: Machine, adapter: Adapter): AgentFile[] {
  const plain = entriesOf(machine, adapter, false);
  const gated = entriesOf(machine, adapter, true);
  const current = new Set([...plain, ...gated].map(({ file }) => file));
  const inFile = (entries: ConfigEntry[], file: string): ConfigEntry[] =>
    entries.filter((entry) => entry.file === file);
  const earlier = Object.entries(readLedger(machine).files)
    .filter(([file, { agent }]) => agent === adapter.id && !current.has(file) && existsSync(file))
    .map(([file, entries]) => ({ agent: adapter.id, file, plain: entries.plain, gated: entries.gated }));
  return [
    ...[...current].map((file) => ({
      agent: adapter.id,
      file,
      plain: inFile(plain, file),
      gated: inFile(gated, file),
    })),
    ...earlier,
  ];
}

/** As `filesOf`, less each default file that a variable replaced at set-up. This terminal or editor may only lack it. */
export function filesInUse(machine: Machine, adapter: Adapter): AgentFile[] {
  const files = filesOf(machine, adapter);
  const recorded = readLedger(machine).files;
  const defaults = entriesOf({ ...machine, env: {} }, adapter, true).map(({ file }) => file);
  const isReplaced = (target: AgentFile): boolean =>
    defaults.includes(target.file) &&
    !(target.file in recorded) &&
    files.some(
      ({ file }) => file in recorded && !defaults.includes(file) && basename(file) === basename(target.file),
    ) &&
    !isRegisteredIn(target);
  return files.filter((target) => !isReplaced(target));
}

/** A variable may name a relative folder, and uninstall may run from another one. */
function entriesOf(machine: Machine, adapter: Adapter, approvals: boolean): ConfigEntry[] {
  return adapter.entries(setupOf(machine, approvals)).map((entry) => ({ ...entry, file: resolve(entry.file) }));
}

/** Whether the file has entries of ours. One that cannot be parsed counts if it mentions the launcher's folder. */
export function isRegisteredIn({ file, ...entries }: AgentFile): boolean {
  try {
    return hasOurs(readConfig(file), allOf(entries));
  } catch (error) {
    return (
      error instanceof ConfigProblem && error.line !== undefined && readIfPresent(file)?.includes('.taskbell') === true
    );
  }
}

export function planFile(machine: Machine, target: AgentFile, goal: Goal): FileChange {
  try {
    const before = readConfig(target.file);
    return changeOf(target, goal, before, edit(machine, target, goal, before).text);
  } catch (error) {
    return failure(machine, target, goal, error);
  }
}

/** Works from the file as it is now, not as it was planned, and starts again if the agent saves it meanwhile. */
export function applyFile(machine: Machine, target: AgentFile, goal: Goal): FileChange {
  const { file, agent, plain, gated } = target;
  try {
    for (let attempt = 0; attempt < WRITE_ATTEMPTS; attempt++) {
      const before = readConfig(file);
      const { text, original } = edit(machine, target, goal, before);
      // The ledger comes first, so that a crash leaves no entry that it does not know of.
      if (goal !== 'none' && text !== null) {
        saveOriginal(machine, file, original);
        updateLedger(machine, (ledger) => {
          ledger.files[file] = { agent, plain, gated, existed: original !== null };
          ledger.folders = [...new Set([...ledger.folders, ...missingFolders(file)])];
        });
      }
      if (text !== before) {
        if (before !== null) backUp(machine, target, before);
        if (!swapConfig(file, before, text)) continue;
      }
      if (goal === 'none') forget(machine, file);
      return changeOf(target, goal, before, text);
    }
    throw new ConfigProblem('another program keeps changing it');
  } catch (error) {
    return failure(machine, target, goal, error);
  }
}

function edit(
  machine: Machine,
  target: AgentFile,
  goal: Goal,
  text: ConfigText,
): { text: ConfigText; original: ConfigText } {
  const remembered = readOriginal(machine, target.file);
  if (goal === 'none') return { text: withoutEntries(text, target, remembered), original: null };
  const original = originalOf(text, target, remembered);
  return { text: withEntries(text, target[goal], target, original), original };
}

function forget(machine: Machine, file: string): void {
  updateLedger(machine, (ledger) => {
    delete ledger.files[file];
    ledger.folders = removeEmptyFolders(ledger.folders);
  });
  saveOriginal(machine, file, null);
}

function backUp(machine: Machine, { agent, file }: AgentFile, text: string): void {
  const folder = join(layoutOf(machine).backups, agent);
  const ending = `-${basename(file)}`;
  writePrivateFile(join(folder, `${new Date().toISOString().replaceAll(':', '.')}${ending}`), text);
  const copies = listIfPresent(folder).filter((name) => name.endsWith(`Z${ending}`));
  // The oldest is the one from before TaskBell.
  for (const name of copies.toSorted().slice(1, 1 - KEPT_BACKUPS)) rmSync(join(folder, name), { force: true });
}

function changeOf(target: AgentFile, goal: Goal, before: ConfigText, after: ConfigText): FileChange {
  const action = before === after ? 'unchanged' : before === null ? 'create' : after === null ? 'delete' : 'edit';
  return { file: target.file, action, entries: goal === 'none' ? [] : target[goal] };
}

function failure(machine: Machine, target: AgentFile, goal: Goal, error: unknown): FileChange {
  const { file } = target;
  const isKnown = file in readLedger(machine).files || isRegisteredIn(target);
  // A broken file that we never touched is not in the way of removing us.
  if (goal === 'none' && !isKnown) return { file, action: 'unchanged', entries: [] };
  const line = error instanceof ConfigProblem && error.line !== undefined ? `, line ${error.line}` : '';
  const isLocked = ['EACCES', 'EPERM', 'EROFS'].includes(codeOf(error) ?? '');
  const cause = isLocked ? 'you may not read or change it' : messageOf(error);
  const command = goal === 'none' ? 'uninstall' : 'set-up';
  return {
    file,
    action: 'failed',
    problem: `${fromHome(file, machine)}${line}: ${cause}. It was left alone; fix that and run ${command} again.`,
  };
}
