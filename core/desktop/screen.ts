import type { Desktop } from './desktop';
import { runPowerShell } from './powershell';

/** What the desktop says about its user. A field is missing where the system does not tell. */
export interface Screen {
  locked: boolean;
  idleMs?: number;
  /** The bundle id of the frontmost macOS app. */
  frontApp?: string;
}

export const GHOSTTY = 'com.mitchellh.ghostty';

/** None of these probes raises a permission dialog. */
export function readScreen(desktop: Desktop): Promise<Screen> {
  return { linux: readLinuxScreen, macos: readMacosScreen, windows: readWindowsScreen }[desktop.system](desktop);
}

/** Makes macOS ask for the Automation permission, so it needs the user's consent. Ghostty 1.3 or later. */
export async function readGhosttyTab({ programs }: Desktop): Promise<string | undefined> {
  const script = `tell application id "${GHOSTTY}" to get id of focused terminal of selected tab of front window`;
  return (await programs.read('osascript', ['-e', script])).trim() || undefined;
}

async function readLinuxScreen({ programs, logind }: Desktop): Promise<Screen> {
  const call = (service: string, path: string, method: string): Promise<string> =>
    programs.read('gdbus', ['call', '--session', '-t', '1', '-d', service, '-o', path, '-m', `${service}.${method}`]);
  const [gnomeIdle, lock] = await Promise.all([
    call('org.gnome.Mutter.IdleMonitor', '/org/gnome/Mutter/IdleMonitor/Core', 'GetIdletime'),
    logind
      ? programs.read('loginctl', ['show-session', 'auto', '--property=LockedHint'])
      : call('org.freedesktop.ScreenSaver', '/org/freedesktop/ScreenSaver', 'GetActive'),
  ]);
  const idleMs = numberIn(gnomeIdle, /uint64 (\d+)/) ?? numberIn(await programs.read('xprintidle', []), /^(\d+)/);
  return { locked: /=yes|\(true/.test(lock), idleMs };
}

async function readMacosScreen({ programs }: Desktop): Promise<Screen> {
  const frontApp = async (): Promise<string> => {
    const serial = (await programs.read('lsappinfo', ['front'])).trim();
    return serial && programs.read('lsappinfo', ['info', '-only', 'bundleid', serial]);
  };
  const [root, input, app] = await Promise.all([
    programs.read('ioreg', ['-n', 'Root', '-d1']),
    programs.read('ioreg', ['-r', '-d1', '-c', 'IOHIDSystem']),
    frontApp(),
  ]);
  const idleNs = numberIn(input, /"HIDIdleTime" = (\d+)/);
  return {
    locked: /"IOConsoleLocked" = Yes|"CGSSessionScreenIsLocked" ?= ?Yes/.test(root),
    idleMs: idleNs === undefined ? undefined : idleNs / 1e6,
    frontApp: /= ?"([\w.-]+)"/.exec(app)?.[1],
  };
}

const WINDOWS_SCREEN = `
Add-Type -Namespace TaskBell -Name Input -MemberDefinition '
  [DllImport("user32.dll")] static extern bool GetLastInputInfo(uint[] info);
  public static uint Idle() { var info = new uint[] { 8, 0 }; GetLastInputInfo(info); return unchecked((uint)Environment.TickCount - info[1]); }'
$mine = (Get-Process -Id $PID).SessionId
$locked = [bool](Get-Process LogonUI -ErrorAction SilentlyContinue | Where-Object SessionId -eq $mine)
"idle=$([TaskBell.Input]::Idle()) locked=$locked"`;

async function readWindowsScreen({ programs }: Desktop): Promise<Screen> {
  const ran = await runPowerShell(programs, WINDOWS_SCREEN);
  const output = ran.ok ? ran.output : '';
  return { locked: output.includes('locked=True'), idleMs: numberIn(output, /idle=(\d+)/) };
}

function numberIn(text: string, pattern: RegExp): number | undefined {
  const digits = pattern.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
