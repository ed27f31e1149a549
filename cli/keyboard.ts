import { createInterface, type Interface } from 'node:readline';

/** Lines typed at a terminal or piped in. A wait can be called off when another surface answers first. */
export class Keyboard {
  private readonly lines: Interface;
  private readonly early: string[] = [];
  private deliver: ((line: string | undefined) => void) | undefined;
  private ended = false;

  constructor(private readonly output: NodeJS.WriteStream) {
    this.lines = createInterface({ input: process.stdin, output, terminal: this.isTerminal, historySize: 0 });
    this.lines.on('line', (line) => {
      if (this.deliver) this.deliver(line);
      // At a terminal, what is typed before a prompt shows was not meant for it.
      else if (!this.isTerminal) this.early.push(line);
    });
    this.lines.on('close', () => {
      this.ended = true;
      this.deliver?.(undefined);
    });
    this.lines.on('SIGINT', () => {
      this.dispose();
      this.say('');
      process.kill(process.pid, 'SIGINT');
    });
  }

  get isTerminal(): boolean {
    return Boolean(process.stdin.isTTY && this.output.isTTY);
  }

  say(text: string): void {
    this.output.write(`${text}\n`);
  }

  /** Says something above the line that is being typed. With `alone`, on a cleared screen. */
  sayAbove(text: string, alone: boolean = false): void {
    if (this.isTerminal) this.output.write(alone ? '\x1b[H\x1b[2J' : '\r\x1b[K');
    else if (this.deliver) this.say('');
    this.say(text);
    if (this.deliver) this.lines.prompt(true);
  }

  /** Undefined at the end of input, or once `signal` has aborted. */
  read(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    if (signal?.aborted || (this.ended && this.early.length === 0)) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const callOff = (): void => this.deliver?.(undefined);
      this.deliver = (line) => {
        this.deliver = undefined;
        signal?.removeEventListener('abort', callOff);
        if (line === undefined || !this.isTerminal) this.say(line ?? '');
        resolve(line);
      };
      signal?.addEventListener('abort', callOff);
      this.lines.setPrompt(prompt);
      if (this.isTerminal) this.discardHalfTyped();
      else this.output.write(prompt);
      if (this.early.length > 0) this.deliver(this.early.shift());
    });
  }

  dispose(): void {
    this.lines.close();
    process.stdin.destroy();
  }

  /** It was meant for an earlier prompt. */
  private discardHalfTyped(): void {
    if (this.lines.line) {
      this.lines.write(null, { ctrl: true, name: 'e' });
      this.lines.write(null, { ctrl: true, name: 'u' });
    }
    this.lines.prompt();
  }
}

/** Whether a person is at both ends. */
export function isInteractive(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}
