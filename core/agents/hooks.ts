// The hook side of an adapter: an agent's payload in TaskBell's terms, and TaskBell's verdict in the agent's.
import type { Machine } from '../machine';
import type { Shell } from '../risk/judge';
import type { AgentEvent } from './agent-event';
import type { Payload } from './payload';

export interface Hooks {
  /** Which conversation a payload belongs to. */
  caller(payload: Payload, machine: Machine): Caller;
  /** What a gate payload is about to do. Throws if that cannot be told. */
  action(payload: Payload, machine: Machine): Action;
  /** What an event payload says has happened. */
  news(payload: Payload): News;
  /** What to print. There is no payload when it could not be read. */
  reply(verdict: Verdict, payload: Payload | undefined): Reply;
  /** When a hook blocks by its exit status, the model is not told why. */
  dropsStderr?: boolean;
  /** An approval at the gate does not skip its own prompt, which cannot be answered from outside. */
  asksAgain?: boolean;
  /** For an agent that also runs the hook entries of another. */
  borrows?: Borrowing;
  /** Its hooks run under a daemon, which has the variables of whichever terminal started it. */
  detachedFromTerminal?: boolean;
  /** For errors that no hook reports. The hub looks when a session ends mid-turn and, if `live`, all through a turn. */
  transcriptErrors?: { live: boolean; read(line: Payload): Failure | undefined };
}

/**
 * `gate` judges a tool call and `event` reports. The rest come only with approvals: `prompt` answers the agent's own
 * prompt, `tool` says that a tool has run, and `wake` waits for a follow-up.
 */
export const ROLES = ['gate', 'event', 'prompt', 'tool', 'wake'] as const;
export type Role = (typeof ROLES)[number];

export interface Caller {
  /** The agent's name for this hook call. */
  hook: string;
  cwd?: string;
  sessionId?: string;
  pid?: number;
  transcript?: string;
  /** A program gives it its prompts. */
  headless?: boolean;
}

export type Action =
  | { type: 'command'; command: string; shell: Shell; cwd?: string }
  /** `input` is the tool's whole input, which tells one change to a file from another. */
  | { type: 'write' | 'read'; paths: string[]; input: Payload }
  | { type: 'other' };

/** The events in order, or the reason that there are none. */
export type News = AgentEvent[] | string;

/** `pass` is no opinion: the agent's own permission system applies. Only the user's approval gives `allow`. */
export type Verdict = { type: 'pass' } | { type: 'allow' | 'deny'; reason: string };

export interface Reply {
  stdout?: object;
  stderr?: string;
  exitCode?: number;
}

export interface Failure {
  message: string;
  at: number;
}

interface Borrowing {
  /** The id of the agent whose entries it runs. */
  from: string;
  /** Never by a variable alone: a repository can set those. */
  recognises(payload: Payload, machine: Machine): boolean;
  /** The file that holds its own entries. */
  ownEntries(machine: Machine): string;
}

export const NOT_NEWS = 'TaskBell has no use for this event';
