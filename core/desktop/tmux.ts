import type { Terminal } from '../sessions/terminal';
import type { Programs } from './programs';

/** A terminal that is attached to a tmux server. */
export interface TmuxClient {
  socket: string;
  tty: string;
  /** The pane that takes its keys. */
  pane: string;
  inputAt: number;
  /** False only if the outer terminal has reported losing focus. */
  focused: boolean;
  /** The outer terminal's TERM and the name that it reports. */
  kind: string;
}

export function tmuxSocketOf(terminal: Terminal | undefined): string | undefined {
  return /^(\/.+),\d+,\d+$/.exec(terminal?.variables.TMUX ?? '')?.[1];
}

const FORMAT = '#{client_tty} #{pane_id} #{client_activity} #{client_flags} #{client_termname} #{client_termtype}';

export async function listTmuxClients(programs: Programs, socket: string): Promise<TmuxClient[]> {
  const output = await programs.read('tmux', ['-S', socket, 'list-clients', '-F', FORMAT], { timeoutMs: 2000 });
  return output.split('\n').flatMap((line) => {
    const [tty = '', pane, seconds, flags = '', ...kind] = line.split(' ');
    if (!pane || !Number(seconds)) return [];
    const inputAt = Number(seconds) * 1000;
    return [{ socket, tty, pane, inputAt, focused: flags.includes('focused'), kind: kind.join(' ') }];
  });
}
