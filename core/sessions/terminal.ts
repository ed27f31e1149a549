import { type Machine, pickVariables } from '../machine';
import type { Source } from '../requests/origin';

/** What the hub needs to reach the caller's desktop and terminal, since its own environment is bare. */
const VARIABLES = [
  'DBUS_SESSION_BUS_ADDRESS',
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'XDG_RUNTIME_DIR',
  'TERM',
  'TERM_PROGRAM',
  'TMUX',
  'TMUX_PANE',
];

export function describeTerminal(machine: Machine): NonNullable<Source['terminal']> {
  return { pids: [process.ppid], variables: pickVariables(machine.env, VARIABLES) };
}
