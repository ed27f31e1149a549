// What the config entries of all agents agree on.
import { join } from 'node:path';
import type { Machine } from '../machine';
import type { ConfigEntry, Json, Setup } from './adapter';
import type { Role } from './hooks';

/** The agent's own limits. Ours come first: GATE_TIMEOUT is at most 3540, an event takes seconds, and no wait lasts a day. */
export const TIMEOUT_SECONDS: Record<Role, number> = { gate: 3600, event: 30, prompt: 86_400, tool: 30, wake: 86_400 };

export const MCP_TIMEOUT_SECONDS = 3600;

export const MCP_TOOLS = ['ask', 'wait_for_answer', 'notify'];

/** Shown by the agent while the gate runs, so that a wait never looks like a hang. */
export const GATE_STATUS = 'TaskBell: if this waits, answer in the editor, on your phone or in taskbell inbox';

/**
 * A last word for a gate on Windows, where PowerShell may turn a blocking status into one that lets the command run.
 * The launcher then answers every failure in JSON, so the agent's reply to an unreadable payload must print nothing.
 */
export const BY_JSON = 'by-json';

/** The hook as a line for the shell that the agent uses on this system. */
export function hookLine(
  { launcher, machine }: Setup,
  id: string,
  role: Role,
  onWindows: 'powershell' | 'any',
): string {
  return launcher.line(['hook', id, role], machine.platform === 'win32' ? onWindows : 'posix');
}

/** The server in a `mcpServers` map, the shape that most agents read. */
export function mcpServer({ launcher }: Setup, file: string, extra: Record<string, Json> = {}): ConfigEntry {
  return { kind: 'json-key', file, path: ['mcpServers', 'taskbell'], value: { ...launcher.exec(['mcp']), ...extra } };
}

/** An item of a list that the user and other tools share. */
export function listItem(file: string, path: string[], value: Json): ConfigEntry {
  return { kind: 'json-item', file, path, value };
}

export function xdgConfig({ env, home }: Machine): string {
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

export function appData({ env, home }: Machine): string {
  return env.APPDATA || join(home, 'AppData', 'Roaming');
}
