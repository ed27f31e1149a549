import type { Source } from '../core/requests/origin';
import { describeTerminal } from '../core/sessions/terminal';
import type { Call } from './call';

const DESKTOP_VARIABLE = /^(DBUS_|DISPLAY$|WAYLAND_|XAUTHORITY$|XDG_|WSL|PULSE_)/;

export function sourceOf({ adapter, caller: { cwd, sessionId, pid, transcript }, machine }: Call): Source {
  const terminal = describeTerminal(machine);
  const desktop = Object.entries(terminal.variables).filter(([name]) => DESKTOP_VARIABLE.test(name));
  return {
    agent: adapter.id,
    agentName: adapter.name,
    cwd,
    sessionId,
    pid,
    transcript,
    terminal: adapter.hooks.detachedFromTerminal ? { pids: [], variables: Object.fromEntries(desktop) } : terminal,
  };
}
