import { pathFolders } from '../install/probe';
import { type Machine, pickVariables } from '../machine';
import type { Terminal } from '../sessions/terminal';
import { Programs } from './programs';

/** A graphical session, and the way to run programs in it. */
export interface Desktop {
  /** WSL counts as `windows`. */
  system: 'linux' | 'macos' | 'windows';
  programs: Programs;
  /** Whether systemd-logind runs this login. */
  logind: boolean;
}

type Variables = Terminal['variables'];

/** The desktop that a caller's variables show. An empty environment shows none, on every system. */
export function desktopOf(machine: Machine, terminal: Terminal | undefined, folders: string[]): Desktop | undefined {
  const variables = localVariables(terminal?.variables ?? {});
  const system = systemOf(machine.platform, variables);
  if (!system) return undefined;
  const env = { ...variables, ...pickVariables(machine.env, ['SystemRoot']) };
  return {
    system,
    programs: new Programs([...pathFolders(terminal?.path), ...folders], machine.home, env),
    logind: variables.XDG_RUNTIME_DIR?.startsWith('/run/user/') ?? false,
  };
}

export function hasDesktop(platform: NodeJS.Platform, terminal: Terminal | undefined): boolean {
  return systemOf(platform, localVariables(terminal?.variables ?? {})) !== undefined;
}

function systemOf(platform: NodeJS.Platform, variables: Variables): Desktop['system'] | undefined {
  const has = (...names: string[]): boolean => names.some((name) => variables[name]);
  if (has('SSH_CONNECTION')) return undefined;
  if (platform === 'darwin') return has('__CFBundleIdentifier', 'XPC_SERVICE_NAME') ? 'macos' : undefined;
  if (platform === 'win32') return has('SESSIONNAME', 'WT_SESSION', 'TERM_PROGRAM') ? 'windows' : undefined;
  if (has('WSL_DISTRO_NAME')) return 'windows';
  return has('DISPLAY', 'WAYLAND_DISPLAY', 'DBUS_SESSION_BUS_ADDRESS') ? 'linux' : undefined;
}

/**
 * A repository can set these for an agent, and whoever serves the bus can press Approve. A bus address can also
 * name another host or a program to run, and an X server can name a bus, so only this machine's sockets pass.
 */
function localVariables(variables: Variables): Variables {
  const local = { ...variables };
  if (!/^unix:[^;]+$/.test(local.DBUS_SESSION_BUS_ADDRESS ?? '')) delete local.DBUS_SESSION_BUS_ADDRESS;
  if (!/^:[\d.]+$/.test(local.DISPLAY ?? '')) delete local.DISPLAY;
  return local;
}
