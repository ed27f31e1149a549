import type { Environment, Machine } from '../machine';
import type { Hooks } from './hooks';
import type { Payload } from './payload';

/** All that TaskBell knows about one agent. No file outside this folder knows an agent's name. */
export interface Adapter {
  id: string;
  name: string;
  /** Whether it seems to be installed. */
  detect(machine: Machine, probe: Probe): boolean;
  /** What its config must hold. The same for every version and every setting but approvals. */
  entries(setup: Setup): ConfigEntry[];
  /** What only the user can do after set-up, such as trusting hooks or restarting. */
  nextSteps(setup: Setup): string[];
  /** Where its hooks are configured: absolute paths, or endings that count in any folder. The gate guards them. */
  hookSettings(machine: Machine): string[];
  /** It cannot read a config that has comments or trailing commas. */
  strictJson?: { takesBom: boolean };
  /** A key in one of its JSON configs, and the value with which it runs no hooks. With no value, any will do. */
  hooksOffSwitch?: { path: string[]; value?: boolean };
  /** For an agent that skips hooks without a word, but says which it runs when asked. */
  hookList?: HookList;
  /** Absent for an agent that only speaks MCP. */
  hooks?: Hooks;
  mcp: McpHabits;
}

/** The installer's view of the disk, so that adapters need no I/O to detect an agent. */
export interface Probe {
  exists(path: string): boolean;
  isOnPath(program: string): boolean;
}

export interface Setup {
  machine: Machine;
  probe: Probe;
  launcher: Launcher;
  approvals: boolean;
}

/** The stable program that agents call. Its arguments are `mcp`, or `hook <agent id> <role>`. */
export interface Launcher {
  /** For entries that need no shell. */
  exec(args: string[]): { command: string; args: string[] };
  /** A quoted line. `any` is for an agent on Windows that may use Git Bash, cmd or PowerShell. */
  line(args: string[], shell: 'posix' | 'powershell' | 'any'): string;
}

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** One thing of ours in an agent's config. */
export type ConfigEntry =
  /** A key that is ours alone. */
  | { kind: 'json-key'; file: string; path: string[]; value: Json }
  /** An item at the end of a list that others share. With `onlyIfListed`, a missing list is not created. */
  | { kind: 'json-item'; file: string; path: string[]; value: Json; onlyIfListed?: boolean }
  /** A key that the file needs in order to be valid. An existing value is the user's. */
  | { kind: 'json-default'; file: string; path: string[]; value: Json }
  | { kind: 'toml-table'; file: string; path: string[]; value: Record<string, Json> }
  /** A file that is ours alone. */
  | { kind: 'file'; file: string; text: string };

export interface HookList {
  program: string;
  args: string[];
  /** Sent to it as JSON lines. */
  questions(machine: Machine): object[];
  /** The commands of the hooks that it will run. Undefined for a line that is not the answer. */
  read(line: Payload): { commands: string[]; warnings: string[] } | undefined;
}

/** How the agent behaves as an MCP client. */
interface McpHabits {
  /** Matches `clientInfo.name`. */
  client: RegExp;
  /** How long a call may wait before it returns `pending`, safely inside the client's limit. */
  waitSeconds: number;
  /** The id that its hooks use for the same conversation. `meta` is the call's `_meta`. */
  sessionId?(env: Environment, meta: Record<string, unknown>): string | undefined;
}
