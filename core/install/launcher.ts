import { win32 } from 'node:path';
import type { Json, Launcher } from '../agents/adapter';
import type { Machine } from '../machine';
import { layoutOf } from './layout';
import { quotePosix, quotePowerShell } from './quoting';

/** PowerShell turns every failure into status 1, after which most agents run the command, and none wakes. */
const ENDINGS = new Map<string | undefined, string>([
  ['gate', '; if (-not $?) { exit 2 }'],
  ['wake', '; exit $LASTEXITCODE'],
]);

/** How agents' configs name the launcher. Its arguments are plain words, so only the path needs quoting. */
export function launcherOf(machine: Machine): Launcher {
  const path = layoutOf(machine).launcher;
  const onWindows = machine.platform === 'win32';
  const posixLine = (args: string[]): string =>
    [quotePosix(onWindows ? path.replaceAll('\\', '/') : path), ...args].join(' ');
  const powerShellLine = (args: string[]): string =>
    ['&', quotePowerShell(path), ...args].join(' ') + (ENDINGS.get(args.at(-1)) ?? '');
  return {
    exec(args) {
      if (onWindows) return throughCmd(machine, path, args);
      // Several agents expand variables in a program's path.
      if (path.includes('$')) return { command: '/bin/sh', args: ['-c', `exec ${posixLine(args)}`] };
      return { command: path, args };
    },
    line(args, shell) {
      if (shell === 'powershell') return powerShellLine(args);
      if (shell === 'posix' || !onWindows) return posixLine(args);
      if (!/[$`%!\u2018-\u201e]/.test(path)) return [forAnyWindowsShell(path), ...args].join(' ');
      const encoded = Buffer.from(powerShellLine(args), 'utf16le').toString('base64');
      return `powershell.exe -NoProfile -NonInteractive -EncodedCommand ${encoded}`;
    },
  };
}

/** Whether a config value runs one of our hooks. A user's own hook that calls `taskbell notify` does not. */
export function callsOurHook(value: Json): boolean {
  return /\.taskbell[\\/]bin[\\/]taskbell(\.cmd)?['")]* hook /.test(wordsOf(value));
}

export function namesLauncher(value: Json): boolean {
  return /\.taskbell[\\/]bin[\\/]taskbell/.test(wordsOf(value));
}

/** Every string in the value. An agent that saves its file may sort the keys, so `command` is put before `args`. */
export function wordsOf(value: Json | undefined): string {
  if (typeof value === 'string')
    return value.replace(/(?<=-EncodedCommand )[\w+/=]+/, (encoded) =>
      Buffer.from(encoded, 'base64').toString('utf16le'),
    );
  if (typeof value !== 'object' || value === null) return '';
  if (Array.isArray(value)) return value.map(wordsOf).join(' ');
  const { command, args, ...others } = value;
  return [command, args, ...Object.values(others)].map(wordsOf).join(' ');
}

/**
 * An entry with no shell needs a real .exe. The agent quotes a path that has a space, and cmd would strip those
 * quotes if they came first. It passes any other path bare, so cmd's own characters are escaped there.
 */
function throughCmd({ env }: Machine, path: string, args: string[]): { command: string; args: string[] } {
  const program = path.includes(' ') ? ['call', path] : [path.replace(/[&^()%!;,=]/g, '^$&')];
  return {
    command: win32.join(env.SystemRoot || 'C:\\Windows', 'System32', 'cmd.exe'),
    args: ['/d', '/c', ...program, ...args],
  };
}

/** Git Bash eats backslashes, and PowerShell takes a leading quote for a string. All three take quotes inside a word. */
function forAnyWindowsShell(path: string): string {
  return path
    .split('\\')
    .map((name) => (/^[\w.:-]*$/.test(name) ? name : `"${name}"`))
    .join('/');
}
