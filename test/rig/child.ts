import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { onExit } from './cleanup';
import { matches, type Pattern, until } from './until';

export interface ChildOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  /** Written to stdin, which is then closed. Without it stdin stays open. */
  input?: string | Buffer;
}

export interface Result {
  stdout: string;
  stderr: string;
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** A process in its own group, with its output collected. Its owner calls `stop`. */
export class Child {
  stdout = '';
  stderr = '';
  /** Set once the process has ended and its output is complete. */
  result: Result | undefined;
  readonly done: Promise<Result>;
  readonly process: ChildProcessWithoutNullStreams;
  private stopped = false;

  constructor(command: string, args: string[], { cwd, env = {}, input }: ChildOptions) {
    this.process = spawn(command, args, { cwd, env, detached: true });
    this.process.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.process.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.process.on('error', (error) => (this.stderr += error.message));
    // A program may exit without reading its input.
    this.process.stdin.on('error', () => {});
    if (input !== undefined) this.process.stdin.end(input);
    this.done = new Promise((resolve) =>
      this.process.on('close', (code, signal) => {
        this.result = { stdout: this.stdout, stderr: this.stderr, code, signal };
        resolve(this.result);
      }),
    );
    onExit(() => this.killGroup());
  }

  get pid(): number {
    return this.process.pid!;
  }

  get output(): string {
    return this.stdout + this.stderr;
  }

  write(text: string): void {
    this.process.stdin.write(text);
  }

  /** Waits for `pattern` on stdout or stderr, and returns all the output so far. */
  waitFor(pattern: Pattern, timeoutMs?: number): Promise<string> {
    const seen = () => this.output;
    return until(`the output ${pattern}`, () => matches(this.output, pattern) && this.output, { timeoutMs, seen });
  }

  /** Signals the process alone, as an agent or a user would. */
  kill(signal: NodeJS.Signals = 'SIGTERM'): void {
    this.process.kill(signal);
  }

  signalGroup(signal: NodeJS.Signals): void {
    if (this.process.pid) signalProcess(-this.pid, signal);
  }

  /** Kills the whole group and waits for the process to end. */
  async stop(): Promise<void> {
    this.killGroup();
    // A detached grandchild may hold the pipes open.
    this.process.stdout.destroy();
    this.process.stderr.destroy();
    await this.done;
  }

  private killGroup(): void {
    if (!this.stopped) this.signalGroup('SIGKILL');
    this.stopped = true;
  }
}

/** Says whether the process was there. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
