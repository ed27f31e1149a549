import { type ChildProcessWithoutNullStreams, execFile, spawn } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { isProgram } from '../install/probe';
import { headline } from '../text';

export type Ran = { ok: true; output: string } | { ok: false; missing: boolean; cause: string };

interface RunOptions {
  env?: Record<string, string>;
  timeoutMs?: number;
}

/** The system's programs, found in given folders only and run with no shell and none of this process's variables. */
export class Programs {
  private readonly env: Record<string, string>;

  constructor(
    private readonly folders: string[],
    private readonly home: string,
    variables: Record<string, string>,
  ) {
    // Under the C locale, GLib refuses arguments that are not ASCII.
    this.env = { ...variables, HOME: home, PATH: folders.join(delimiter), LC_ALL: 'C.UTF-8' };
  }

  find(name: string): string | undefined {
    return this.folders.map((folder) => join(folder, name)).find(isProgram);
  }

  run(name: string, args: string[], { env, timeoutMs = 5000 }: RunOptions = {}): Promise<Ran> {
    const path = this.find(name);
    if (!path) return Promise.resolve({ ok: false, missing: true, cause: `${name} is not installed` });
    const options = { cwd: this.home, env: { ...this.env, ...env }, timeout: timeoutMs, windowsHide: true };
    return new Promise((resolve) => {
      execFile(path, args, { ...options, killSignal: 'SIGKILL' }, (error, output, errors) => {
        if (!error) return resolve({ ok: true, output });
        // The error's own message repeats the arguments, which may hold an agent's text.
        const why = error.killed ? 'it did not answer in time' : headline(errors, 200) || `error ${error.code}`;
        resolve({ ok: false, missing: false, cause: `${name} failed: ${why}` });
      }).stdin?.end();
    });
  }

  /** What the program printed, or nothing if it is missing or failed. */
  async read(name: string, args: string[], options?: RunOptions): Promise<string> {
    const ran = await this.run(name, args, options);
    return ran.ok ? ran.output : '';
  }

  /** For a program that lives until its stdin closes, and so cannot outlive a killed hub. */
  start(name: string, args: string[]): ChildProcessWithoutNullStreams | undefined {
    const path = this.find(name);
    if (!path) return undefined;
    const child = spawn(path, args, { cwd: this.home, env: this.env, windowsHide: true });
    // A program that could not start also emits `close`.
    for (const emitter of [child, child.stdin]) emitter.on('error', () => undefined);
    return child;
  }
}
