// The ways in which the hub reaches an agent with no hook in between. No hook loads this.
import type { Machine } from '../machine';
import type { Source } from '../requests/origin';
import type { Answer } from '../requests/outcome';
import type { RequestBody } from '../requests/request';
import type { Fate } from './agent-event';

export interface Channel {
  /** Sits in on the session's dialogs until its turn ends. Rejects with the reason if it cannot. */
  join(source: Source, listener: DialogListener): Promise<Seat>;
  /** Leaves an instruction for an idle session. Rejects with the reason if it cannot. */
  queue(source: Source, instruction: string, machine: Machine): Promise<void>;
  /** Takes back an instruction that the session has not begun, so that no later turn gets it. False if it is gone. */
  unqueue(source: Source, instruction: string, machine: Machine): Promise<boolean>;
}

/** `key` names one dialog, also on a later connection. A dialog with no body is one that only a hook could describe. */
export interface DialogListener {
  onDialog(key: string, body: RequestBody | undefined, cwd: string | undefined): void;
  onFate(key: string, fate: Fate): void;
  onEnd(): void;
}

export interface Seat {
  /** Says what a hook has seen of the dialog that is about to open. False if the seat cannot answer that kind. */
  expect(body: RequestBody): boolean;
  answer(key: string, answer: Answer): void;
  dispose(): void;
}

/** Each is loaded at its first use, so that it slows no hub's start. */
const CODEX: Channel = {
  join: async (...call) => (await import('./codex-server')).joinCodex(...call),
  queue: async (...call) => (await import('./codex-queue')).queueInCodex(...call),
  unqueue: async (...call) => (await import('./codex-queue')).unqueueInCodex(...call),
};

const CHANNELS = new Map([['codex', CODEX]]);

export function channelOf(agent: string): Channel | undefined {
  return CHANNELS.get(agent);
}
