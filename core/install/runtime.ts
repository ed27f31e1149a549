import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Payload } from '../agents/payload';
import { ADAPTERS } from '../agents/registry';
import type { Machine } from '../machine';
import { pathsOf } from '../paths';
import { unlessMissing, writePrivateFile } from '../private-files';
import { isNewer, VERSION } from '../version';
import { type LauncherAgent, type LauncherPlan, NODE_CHECK, REFUSAL_START } from './launcher-plan';
import { layoutOf } from './layout';
import { posixLauncher } from './posix-launcher';
import { findOnPath, isProgram, pathFolders } from './probe';
import { filesOf } from './registration';
import { type RuntimeRecord, readRuntimeRecord } from './runtime-record';
import { windowsLauncher } from './windows-launcher';

/** The copy of TaskBell that is running. */
export interface RuntimeSource {
  /** The folder of its bundles. */
  bundles: string;
  /** Whether `process.execPath` belongs to an editor, which may move it at its next update. */
  inEditor: boolean;
}

/**
 * Each bundle is replaced by a rename, and versions can meet on the hub's socket, so agents go on
 * running through an upgrade. The hub comes first, so that no new client starts an old one.
 */
export const RUNTIME_FILES = [
  'hub.cjs',
  'protocol.cjs',
  'secret-rules.cjs',
  'hook.cjs',
  'mcp.cjs',
  'taskbell.cjs',
  'load.cjs',
  'icon.png',
  'answer.html',
];

const KEPT_EDITORS = 4;
const NODE_PATIENCE_MS = 5000;

/** Copies the runtime and writes the launcher. A newer runtime stays. Says whether anything changed. */
export function installRuntime(machine: Machine, source: RuntimeSource): boolean {
  const installed = readRuntimeRecord(machine);
  if (installed && isNewer(installed.version, VERSION) && runtimeIsWhole(machine)) return false;
  // An editor's PATH, when it was started from a dock, has less than a terminal's.
  const path = source.inEditor && installed?.path ? installed.path : pathFolders(machine.env.PATH).join(delimiter);
  const node = source.inEditor ? (nodeOnPath(machine) ?? installed?.node) : undefined;
  const record = withRunner({ editors: [], ...installed, version: VERSION, path, node }, machine, source);
  const copied = copyBundles(machine, source);
  const changed = writeLauncher(machine, record) || copied;
  chmodSync(pathsOf(machine).data, 0o700);
  return changed;
}

/** For the extension's start: brings an installed runtime up to date. It installs none, and never downgrades one. */
export function refreshRuntime(machine: Machine, source: RuntimeSource): 'absent' | 'current' | 'refreshed' {
  const installed = readRuntimeRecord(machine);
  if (!installed) return 'absent';
  const isWhole = runtimeIsWhole(machine);
  if (isNewer(installed.version, VERSION) && isWhole) return 'current';
  const isStale = installed.version !== VERSION || !isWhole;
  if (!isStale && installed.editors.includes(stableEditorPath(machine))) return 'current';
  if (isStale) copyBundles(machine, source);
  writeLauncher(machine, withRunner({ ...installed, version: VERSION }, machine, source));
  return 'refreshed';
}

export function runtimeIsWhole(machine: Machine): boolean {
  const { launcher, runtime } = layoutOf(machine);
  return isProgram(launcher) && RUNTIME_FILES.every((name) => existsSync(join(runtime, name)));
}

function withRunner(record: RuntimeRecord, machine: Machine, { inEditor }: RuntimeSource): RuntimeRecord {
  if (!inEditor) return { ...record, node: process.execPath, libraryPath: machine.env.LD_LIBRARY_PATH };
  const editors = new Set([stableEditorPath(machine), ...record.editors]);
  return { ...record, editors: [...editors].slice(0, KEPT_EDITORS) };
}

/** The program itself, not a version manager's shim, whose choice depends on the project. */
function nodeOnPath(machine: Machine): string | undefined {
  const node = findOnPath(machine, 'node');
  if (!node) return undefined;
  const options = { cwd: machine.home, env: machine.env, timeout: NODE_PATIENCE_MS, windowsHide: true };
  const { status, stdout } = spawnSync(node, ['-e', `fs.writeSync(1,process.execPath);${NODE_CHECK}`], options);
  return status === 0 ? stdout.toString() : undefined;
}

/** An AppImage mounts at a new path on each launch, and a snap at a new one for each revision. */
function stableEditorPath({ env }: Machine): string {
  if (env.APPIMAGE && env.APPDIR && process.execPath.startsWith(env.APPDIR)) return env.APPIMAGE;
  return process.execPath.replace(/^(\/snap\/[^/]+)\/x?\d+\//, '$1/current/');
}

function copyBundles(machine: Machine, { bundles }: RuntimeSource): boolean {
  const { runtime } = layoutOf(machine);
  // All are read before one is written, so that a source with a missing file changes nothing.
  const contents = RUNTIME_FILES.map((name) => ({ name, content: readFileSync(join(bundles, name)) }));
  const changed = contents.filter(({ name, content }) => writeIfChanged(join(runtime, name), content)).length > 0;
  if (changed) rmSync(join(runtime, 'cache'), { recursive: true, force: true, maxRetries: 3 });
  return changed;
}

function writeLauncher(machine: Machine, record: RuntimeRecord): boolean {
  const { launcher, runtime, runtimeRecord } = layoutOf(machine);
  const plan: LauncherPlan = {
    home: machine.home,
    platform: machine.platform,
    loader: join(runtime, 'load.cjs'),
    hook: join(runtime, 'hook.cjs'),
    cli: join(runtime, 'taskbell.cjs'),
    node: record.node,
    editors: record.editors,
    libraryPath: record.libraryPath,
    agents: gatedAgents(machine),
  };
  const script = machine.platform === 'win32' ? windowsLauncher(plan) : posixLauncher(plan, shellIsBash(machine));
  const changed = writeIfChanged(launcher, Buffer.from(script), 0o700);
  if (!isProgram(launcher)) chmodSync(launcher, 0o700);
  writeIfChanged(runtimeRecord, Buffer.from(`${JSON.stringify(record, Object.keys(record).toSorted(), 2)}\n`));
  return changed;
}

function gatedAgents(machine: Machine): LauncherAgent[] {
  return ADAPTERS.flatMap((adapter) => {
    const withGate = filesOf(machine, adapter).filter(({ plain, gated }) => !isDeepStrictEqual(plain, gated));
    const files = withGate.map(({ file }) => file).join(' or ');
    const cure = `Ask the user to run TaskBell's set-up again, or to remove the entry with 'hook ${adapter.id} gate' from ${files}.`;
    const refusal = `${REFUSAL_START} ${cure}`;
    const { id, hooks } = adapter;
    if (!hooks) return [];
    const jsonFor = (payload?: Payload): object | undefined =>
      hooks.reply({ type: 'deny', reason: refusal }, payload).stdout;
    const denial = machine.platform === 'win32' || hooks.dropsStderr ? jsonFor(new Payload({})) : undefined;
    return [{ id, refusal, denial: denial && JSON.stringify(denial), isMixed: !jsonFor() }];
  });
}

function shellIsBash({ platform }: Machine): boolean {
  return platform === 'darwin' || realpathSync('/bin/sh').endsWith('bash');
}

function writeIfChanged(file: string, content: Buffer, mode?: number): boolean {
  if (unlessMissing(() => readFileSync(file))?.equals(content)) return false;
  writePrivateFile(file, content, mode);
  return true;
}
