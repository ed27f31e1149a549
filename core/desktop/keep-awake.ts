import type { Cancel } from '../clock';
import type { Desktop } from './desktop';
import { POWERSHELL, powerShellArguments } from './powershell';

const WINDOWS_HOLD = `
Add-Type -Namespace TaskBell -Name Power -MemberDefinition '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint state);'
$null = [TaskBell.Power]::SetThreadExecutionState([uint32]2147483649)
$null = [Console]::In.ReadToEnd()`;

/** Holds off idle sleep until it is cancelled or this process ends. The screen may still lock. */
export function keepAwake({ system, programs, logind }: Desktop): Cancel {
  const start = {
    // `idle` is left out: on some desktops it also holds off the screen lock.
    linux: () =>
      logind
        ? programs.start('systemd-inhibit', [
            '--what=sleep',
            '--who=TaskBell',
            '--why=An agent waits for your answer',
            'cat',
          ])
        : undefined,
    macos: () => programs.start('caffeinate', ['-i', 'cat']),
    windows: () => programs.start(POWERSHELL, powerShellArguments(WINDOWS_HOLD)),
  };
  const holder = start[system]();
  return () => holder?.stdin.end();
}
