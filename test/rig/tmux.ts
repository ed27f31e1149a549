import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'node:path';
import { onCleanup } from './cleanup';
import { programPath } from './programs';
import type { Sandbox } from './sandbox';
import { matches, type Pattern, until } from './until';

export interface TerminalOptions {
  env?: Record<string, string>;
  columns?: number;
  rows?: number;
}

let servers = 0;

/** Runs a command in a real terminal: a tmux server of its own, whose socket is in the sandbox. */
export async function openTerminal(sandbox: Sandbox, command: string[], options: TerminalOptions = {}) {
  const { env, columns = 120, rows = 50 } = options;
  const terminal = new Terminal(sandbox, join(sandbox.root, `tmux-${++servers}`), env);
  // The last screen stays readable after the program ends.
  const config = sandbox.write(join(sandbox.root, 'tmux.conf'), 'set -g remain-on-exit on\nset -s escape-time 0\n');
  // tmux gives a one-word command to a shell, hence `env`.
  await terminal.tmux('-f', config, 'new-session', '-d', '-x', `${columns}`, '-y', `${rows}`, 'env', ...command);
  onCleanup(() => terminal.close());
  return terminal;
}

export class Terminal {
  constructor(
    private readonly sandbox: Sandbox,
    readonly socket: string,
    private readonly env: Record<string, string> = {},
  ) {}

  async screen(): Promise<string> {
    return (await this.tmux('capture-pane', '-p', '-J')).replace(/ +$/gm, '');
  }

  /** Waits for `pattern` on the screen, and returns the screen. */
  waitFor(pattern: Pattern, timeoutMs?: number): Promise<string> {
    return this.waitForScreen(`${pattern} on the screen`, (screen) => matches(screen, pattern), timeoutMs);
  }

  waitForGone(pattern: Pattern, timeoutMs?: number): Promise<string> {
    return this.waitForScreen(`${pattern} to leave the screen`, (screen) => !matches(screen, pattern), timeoutMs);
  }

  async type(text: string): Promise<void> {
    await this.tmux('send-keys', '-l', '--', text);
  }

  /** Keys by tmux's names, such as Enter, Escape, Down, Space and C-c. */
  async press(...keys: string[]): Promise<void> {
    await this.tmux('send-keys', ...keys);
  }

  /** Enters a line. Agents take an Enter that comes with the text as part of a paste, so it waits for the echo. */
  async submit(text: string): Promise<void> {
    const echoes = (screen: string) => screen.split(text.slice(-20)).length;
    const before = echoes(await this.screen());
    await this.type(text);
    await this.waitForScreen(`the echo of "${text}"`, (screen) => echoes(screen) > before);
    // Gemini CLI goes by the clock, and shows no sign of when it will take an Enter.
    await sleep(100);
    await this.press('Enter');
  }

  /** Waits for a dialog and presses `keys` until it closes: agents ignore keys for a moment after opening one. */
  async answerDialog(dialog: Pattern, ...keys: string[]): Promise<void> {
    await this.waitFor(dialog);
    const pressCloses = async () => {
      await this.press(...keys);
      return this.waitForGone(dialog, 1500);
    };
    await until(`${keys.join(' ')} to close the dialog`, pressCloses, { seen: () => this.screen() });
  }

  /** Waits for the program to end. */
  async exitCode(): Promise<number> {
    // tmux 3.3 can miss its child's end, and notices it when another child ends. Waiting for that one could hang.
    const status = async () =>
      (await this.tmux('run-shell', '-b', 'true', ';', 'display-message', '-p', '#{pane_dead_status}')).trim();
    return Number(await until('the program to end', status, { seen: () => this.screen() }));
  }

  async close(): Promise<void> {
    await this.sandbox.run(programPath('tmux'), ['-S', this.socket, 'kill-server']);
  }

  async tmux(...args: string[]): Promise<string> {
    const result = await this.sandbox.run(programPath('tmux'), ['-u', '-S', this.socket, ...args], { env: this.env });
    if (result.code !== 0) throw new Error(`tmux ${args.join(' ')} failed: ${result.stderr}`);
    return result.stdout;
  }

  private async waitForScreen(what: string, fits: (screen: string) => boolean, timeoutMs?: number): Promise<string> {
    let screen = '';
    await until(what, async () => fits((screen = await this.screen())), { timeoutMs, seen: () => screen.trimEnd() });
    return screen;
  }
}
