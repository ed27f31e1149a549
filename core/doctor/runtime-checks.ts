import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { messageOf } from '../errors';
import { readClaim } from '../hub/claims';
import { detachedClient } from '../hub/detached';
import { layoutOf } from '../install/layout';
import { launcherOf } from '../install/launcher';
import { runtimeIsWhole } from '../install/runtime';
import { readRuntimeRecord } from '../install/runtime-record';
import { pathsOf } from '../paths';
import { describeDuration } from '../text';
import { isNewer, VERSION } from '../version';
import type { Examination, Finding } from './finding';
import { tryProgram } from './trial';

export async function checkRuntime(examination: Examination): Promise<Finding[]> {
  const { machine, taskbell } = examination;
  const system: Finding = {
    state: 'note',
    text: `TaskBell ${VERSION} on ${machine.platform} ${process.arch}, Node ${process.versions.node}`,
  };
  const record = readRuntimeRecord(machine);
  const { runtime } = layoutOf(machine);
  const fix = `Run: ${taskbell} setup`;
  if (!record) return [system, { state: 'failed', text: 'TaskBell is not set up.', fix }];
  // A damaged runtime cannot mend itself.
  const repair = 'Run set-up again from the extension, or from the copy of TaskBell that you installed.';
  if (!runtimeIsWhole(machine))
    return [system, { state: 'failed', text: `Files are missing from ${pathsOf(machine).data}.`, fix: repair }];
  const problem = await tryProgram(machine, launcherOf(machine).exec(['--version']), '', (output) =>
    output.includes(record.version),
  );
  const findings: Finding[] = [
    system,
    problem
      ? { state: 'failed', text: `The launcher does not work: ${problem}`, fix: repair }
      : { state: 'ok', text: `Version ${record.version} runs from ${runtime}.` },
  ];
  if (isNewer(VERSION, record.version))
    findings.push({ state: 'warning', text: 'Agents use an older version than this one.', fix });
  return [...findings, ...checkOwnFiles(examination)];
}

/** Starts the hub as an agent's call would, unless one is running. */
export async function checkHub({ machine }: Examination): Promise<Finding[]> {
  if (!runtimeIsWhole(machine)) return [{ state: 'note', text: 'Not tried, since there is no runtime.' }];
  const hub = detachedClient(machine, layoutOf(machine).runtime);
  try {
    const { open, sessions, phone, snoozedUntil = 0 } = await hub.snapshot();
    const claim = readClaim(pathsOf(machine));
    const place = claim?.host === 'editor' ? 'in the editor' : 'by itself';
    const findings: Finding[] = [
      {
        state: 'ok',
        text: `Version ${claim?.version} runs ${place}. Sessions: ${sessions.length}. Open requests: ${open.length}.`,
      },
    ];
    if (phone.state === 'failed')
      findings.push({ state: 'warning', text: `Its last try at the phone failed: ${phone.detail}` });
    if (snoozedUntil > Date.now()) {
      findings.push({
        state: 'warning',
        text: `Pings are snoozed for another ${describeDuration(snoozedUntil - Date.now())}.`,
      });
    }
    return findings;
  } catch (error) {
    return [{ state: 'failed', text: messageOf(error) }];
  } finally {
    hub.dispose();
  }
}

function checkOwnFiles({ machine }: Examination): Finding[] {
  const paths = pathsOf(machine);
  const isShared = (folder: string): boolean => machine.platform !== 'win32' && (statSync(folder).mode & 0o077) !== 0;
  const shared = [paths.data, paths.settings].filter(existsSync).filter(isShared);
  const locked = [paths.settings, paths.hookLog, paths.approvalsLog].filter(existsSync).filter(isReadOnly);
  return [
    ...shared.map(
      (folder): Finding => ({
        state: 'failed',
        text: `Other users can look into ${folder}.`,
        fix: `Run: chmod 700 ${folder}`,
      }),
    ),
    ...locked.map(
      (path): Finding => ({
        state: 'failed',
        text: `${path} cannot be written, so calls go unlogged.`,
        fix: 'Make it yours, and writable.',
      }),
    ),
  ];
}

function isReadOnly(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return false;
  } catch {
    return true;
  }
}
