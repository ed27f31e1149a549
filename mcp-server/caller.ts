import { adapterByMcpClient } from '../core/agents/registry';
import type { Machine } from '../core/machine';
import type { Source } from '../core/requests/origin';
import { describeTerminal } from '../core/sessions/terminal';
import { headline } from '../core/text';

/** One tool call, and the client that made it. */
export interface Caller {
  source: Source;
  /** How long the call may wait before it must return `pending`. */
  waitMs: number;
  /** The client has cancelled the call. */
  signal: AbortSignal;
  progress(seconds: number, message: string): void;
}

/** The strictest clients cut a call off at 60 s. */
const UNKNOWN_CLIENT_WAIT_SECONDS = 50;

/** The client is known by the name that it gives, never by our own entry: agents import each other's config. */
export function describeCaller(
  machine: Machine,
  client: { name: string; title?: string } | undefined,
  cwd: string,
  meta: Record<string, unknown>,
): Pick<Caller, 'source' | 'waitMs'> {
  const adapter = adapterByMcpClient(client?.name ?? '');
  return {
    source: {
      agent: adapter?.id ?? 'mcp',
      agentName: adapter?.name ?? headline(client?.title || client?.name || 'MCP client', 40),
      cwd,
      sessionId: adapter?.mcp.sessionId?.(machine.env, meta),
      terminal: describeTerminal(machine),
    },
    waitMs: (adapter?.mcp.waitSeconds ?? UNKNOWN_CLIENT_WAIT_SECONDS) * 1000,
  };
}
