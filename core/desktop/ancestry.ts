import { DEEPEST_ANCESTRY, type Terminal } from '../sessions/terminal';
import { runPowerShell } from './powershell';
import type { Programs } from './programs';

const WINDOWS_TABLE = 'Get-CimInstance Win32_Process | ForEach-Object { "$($_.ProcessId) $($_.ParentProcessId)" }';

/** The ancestors and tty of the first of `starts` that still runs, on systems where finding them takes a program. */
export async function traceAncestry(
  programs: Programs,
  platform: NodeJS.Platform,
  starts: number[],
): Promise<Pick<Terminal, 'pids' | 'tty'> | undefined> {
  const ran = await (platform === 'win32'
    ? runPowerShell(programs, WINDOWS_TABLE)
    : programs.run('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'tty=']));
  const rows = (ran.ok ? ran.output : '').split('\n').map((line) => line.trim().split(/\s+/));
  const table = new Map(rows.map(([pid, parent, tty = '']) => [Number(pid), { parent: Number(parent), tty }]));
  const pids: number[] = [];
  let tty: string | undefined;
  for (let pid = starts.find((start) => table.has(start)) ?? 0; pid > 1 && pids.length < DEEPEST_ANCESTRY; ) {
    const row = table.get(pid);
    if (!row) break;
    pids.push(pid);
    if (/\d$/.test(row.tty)) tty ??= `/dev/${row.tty}`;
    pid = row.parent;
  }
  return pids.length > 0 ? { pids, tty } : undefined;
}
