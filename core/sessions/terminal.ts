import { readFileSync } from 'node:fs';
import { type Machine, pickVariables } from '../machine';
import type { Source } from '../requests/origin';

export type Terminal = NonNullable<Source['terminal']>;

/** What the hub needs to reach the caller's desktop, since its own environment is bare. Never PATH. */
const DESKTOP_VARIABLES = [
  'DBUS_SESSION_BUS_ADDRESS',
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'XDG_RUNTIME_DIR',
  'XDG_SESSION_ID',
  'XPC_SERVICE_NAME',
  'SESSIONNAME',
  'WT_SESSION',
  'WSL_DISTRO_NAME',
  'WSL_INTEROP',
  'SSH_CONNECTION',
];
const TERMINAL_VARIABLES = ['TERM', 'TERM_PROGRAM', 'LC_TERMINAL', 'TMUX', 'TMUX_PANE', '__CFBundleIdentifier'];

export const DEEPEST_ANCESTRY = 32;

/** Runs in every event hook, so it starts no program. Where there is no /proc, the hub finds the other ancestors. */
export function describeTerminal({ env, platform }: Machine): Terminal {
  const variables = pickVariables(env, [...DESKTOP_VARIABLES, ...TERMINAL_VARIABLES]);
  if (platform === 'linux') return { ...readAncestry(), variables };
  // A hook's parent is the launcher, which may be gone before the hub looks, so the launcher names its own.
  return {
    pids: [process.ppid, Number(env.TASKBELL_PARENT_PID)].filter((pid) => Number.isSafeInteger(pid)),
    variables,
  };
}

/** For a hook that may run under a daemon which another terminal started: that terminal says nothing about it. */
export function describeDesktop({ env }: Machine): Terminal {
  return { pids: [], variables: pickVariables(env, DESKTOP_VARIABLES) };
}

/** For a command that a person runs. Only their PATH may choose a notifier: a repository can set an agent's. */
export function describeOwnTerminal(machine: Machine): Terminal {
  return { ...describeTerminal(machine), path: machine.env.PATH };
}

/** Agents start hooks with no terminal of their own, so the tty is that of the nearest ancestor that has one. */
function readAncestry(): Pick<Terminal, 'pids' | 'tty'> {
  const pids: number[] = [];
  let tty: string | undefined;
  try {
    for (let pid = process.ppid; pid > 1 && pids.length < DEEPEST_ANCESTRY; ) {
      pids.push(pid);
      const [, parent, , , device] = readProcessStatus(pid);
      tty ??= ttyOf(Number(device));
      pid = Number(parent);
    }
  } catch {
    // An ancestor has just ended, or belongs to a user whose processes are hidden.
  }
  return { pids, tty };
}

/** On Linux: a process's state, parent, group, session and terminal, and that terminal's foreground group. */
export function readProcessStatus(pid: number | 'self'): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The program's name comes before these fields, in brackets, and may hold anything.
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ', 6);
}

function ttyOf(device: number): string | undefined {
  const major = (device >> 8) & 0xfff;
  const minor = (device & 0xff) | ((device >> 12) & 0xfff00);
  if (major === 136) return `/dev/pts/${minor}`;
  return major === 4 && minor < 64 ? `/dev/tty${minor}` : undefined;
}
