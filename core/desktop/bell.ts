import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { messageOf } from '../errors';
import type { Delivery } from '../requests/ping';
import type { Terminal } from '../sessions/terminal';
import { headline } from '../text';
import type { Programs } from './programs';
import { listTmuxClients, tmuxSocketOf } from './tmux';

const BEL = '\x07';
const ESC = '\x1b';

/** Writes to the agent's terminal device, never to a stream of the agent's, which may carry a protocol. */
export async function ringBell(
  programs: () => Programs,
  terminal: Terminal | undefined,
  title: string,
  body: string,
): Promise<Delivery> {
  // With no TERM the caller was cut off from its ancestors' terminal on purpose, as in a service or a sandbox.
  if (!terminal?.tty || !terminal.variables.TERM)
    return { surface: 'bell', result: 'skipped', detail: 'the caller has no terminal' };
  const { TERM, TERM_PROGRAM, LC_TERMINAL } = terminal.variables;
  const socket = tmuxSocketOf(terminal);
  try {
    writeToTerminal(
      terminal.tty,
      BEL + (socket ? '' : sequenceFor(`${TERM} ${TERM_PROGRAM} ${LC_TERMINAL}`, title, body)),
    );
    // tmux passes BEL on, but drops other sequences by default, so they go straight to the terminals around it.
    for (const client of socket ? await listTmuxClients(programs(), socket) : []) {
      if (client.tty) writeToTerminal(client.tty, sequenceFor(client.kind, title, body));
    }
    return { surface: 'bell', result: 'sent', detail: terminal.tty };
  } catch (error) {
    return { surface: 'bell', result: 'failed', detail: `${messageOf(error)}. Set BELL=0 to do without it.` };
  }
}

/** One sequence only: a terminal that knows several would show each. */
function sequenceFor(kind: string, title: string, body: string): string {
  const plain = (text: string): string => headline(text, 200).replaceAll(';', ',');
  // The fixed start matters: some terminals read OSC 9 text that begins with a digit as a command.
  const line = `TaskBell: ${plain(title)}: ${plain(body)}`;
  if (/kitty|vscode/i.test(kind)) return `${ESC}]99;;${line}${ESC}\\`;
  if (/ghostty|wezterm|foot|rxvt/i.test(kind)) return `${ESC}]777;notify;${plain(title)};${plain(body)}${BEL}`;
  return /iterm/i.test(kind) ? `${ESC}]9;${line}${BEL}` : '';
}

/** It neither blocks on a stopped terminal nor makes that terminal the hub's own. */
function writeToTerminal(tty: string, text: string): void {
  if (!/^\/dev\/(pts\/|ttys?)\d+$/.test(tty)) throw new Error('The caller did not name a terminal device');
  const descriptor = openSync(tty, constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
  try {
    writeSync(descriptor, text);
  } finally {
    closeSync(descriptor);
  }
}
