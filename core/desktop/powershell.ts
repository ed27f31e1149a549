import type { Programs, Ran } from './programs';

/** Windows PowerShell 5.1: PowerShell 7 cannot load the toast types. */
export const POWERSHELL = 'powershell.exe';

/** `script` is fixed. Text goes in `values`, which the script reads as $env:NAME, because no quoting is safe. */
export function runPowerShell(programs: Programs, script: string, values: Record<string, string> = {}): Promise<Ran> {
  // Only the variables named in WSLENV cross from WSL to Windows.
  const env = { ...values, WSLENV: Object.keys(values).join(':') };
  return programs.run(POWERSHELL, powerShellArguments(script), { env, timeoutMs: 15_000 });
}

export function powerShellArguments(script: string): string[] {
  const encoded = Buffer.from(`$ErrorActionPreference = 'Stop'\n${script}`, 'utf16le').toString('base64');
  return ['-NoProfile', '-NonInteractive', '-EncodedCommand', encoded];
}
