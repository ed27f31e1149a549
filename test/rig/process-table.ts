import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { signalProcess } from './child';
import { until } from './until';

const HAS_PROC = existsSync('/proc/self');

/** A process that has ended but was not yet reaped counts as dead. */
export function isAlive(pid: number): boolean {
  return HAS_PROC ? /\) [^Z] /.test(readProc(pid, 'stat')) : signalProcess(pid, 0);
}

export async function endProcess(pid: number, signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
  signalProcess(pid, signal);
  await until(`process ${pid} to end`, () => !isAlive(pid));
}

/** The processes whose working folder is under `folder`. Linux only; elsewhere there are none. */
export function processesIn(folder: string): { pid: number; command: string }[] {
  const pids = HAS_PROC ? readdirSync('/proc').map(Number).filter(Boolean) : [];
  return pids
    .filter((pid) => readProc(pid, 'cwd').startsWith(`${folder}/`))
    .map((pid) => ({ pid, command: readProc(pid, 'cmdline').replaceAll('\0', ' ').trim() }));
}

/** Guards against a pid that a test made up, or that the system has since given to someone else. */
export function wasStartedFrom(folder: string, pid: number): boolean {
  if (!HAS_PROC) return pid > 1 && pid !== process.pid && pid !== process.ppid;
  return readProc(pid, 'cmdline').includes(folder) || readProc(pid, 'environ').includes(folder);
}

function readProc(pid: number, entry: string): string {
  const path = `/proc/${pid}/${entry}`;
  try {
    return entry === 'cwd' ? readlinkSync(path) : readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
