// The only file that knows the MCP SDK.
import { fileURLToPath } from 'node:url';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { CallToolResult, ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import { adapterByMcpClient } from '../core/agents/registry';
import { detachedClient } from '../core/hub/detached';
import { logHook } from '../core/logs/hook-log';
import { thisMachine } from '../core/machine';
import { pathsOf } from '../core/paths';
import { unlessMissing } from '../core/private-files';
import { describeSize, LIMITS } from '../core/requests/limits';
import { VERSION } from '../core/version';
import { type Caller, describeCaller } from './caller';
import { ASK, INSTRUCTIONS, NOTIFY, WAIT_FOR_ANSWER } from './definitions';
import type { Reply } from './replies';
import { Tools } from './tools';

type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

const ROOTS_TIMEOUT_MS = 1000;

const machine = thisMachine();
// Read at the start, since an agent's worktree can be removed under it.
const cwd = unlessMissing(() => process.cwd()) ?? machine.home;
const hub = detachedClient(machine);
const tools = new Tools(machine, hub);
const mcp = new McpServer({ name: 'taskbell', title: 'TaskBell', version: VERSION }, { instructions: INSTRUCTIONS });

mcp.registerTool('ask', ASK, async (input, extra) => toResult(await tools.ask(input, await callerOf(extra))));
mcp.registerTool('wait_for_answer', WAIT_FOR_ANSWER, async ({ id }, extra) =>
  toResult(await tools.waitForAnswer(id, await callerOf(extra))),
);
mcp.registerTool('notify', NOTIFY, async (input, extra) => toResult(await tools.notify(input, await callerOf(extra))));

// For `doctor`, this is the only sign of life from an agent that has no hooks.
mcp.server.oninitialized = (): void => {
  const adapter = adapterByMcpClient(mcp.server.getClientVersion()?.name ?? '');
  if (adapter && !adapter.hooks)
    logHook(pathsOf(machine), { agent: adapter.id, role: 'mcp', cwd, result: 'passed', detail: 'started the server' });
};

// Once the agent has gone, so does this process, and the hub withdraws its questions.
process.stdin.once('end', () => process.exit());
process.stdout.once('error', () => process.exit());
// The SDK stops reading after a line past its limit. Clients start a server again only if it has ended.
// oxlint-disable-next-line unicorn/prefer-add-event-listener
mcp.server.onclose = (): void => {
  console.error(`taskbell: a message was over the limit of ${describeSize(LIMITS.payload)}. Send less.`);
  process.exit(1);
};
void mcp.connect(new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LIMITS.payload }));

async function callerOf({ signal, _meta: meta = {}, sendNotification }: Extra): Promise<Caller> {
  const { progressToken } = meta;
  return {
    ...describeCaller(machine, mcp.server.getClientVersion(), await workingFolder(), meta),
    signal,
    progress(progress, message) {
      if (progressToken === undefined) return;
      const params = { progressToken, progress, message };
      sendNotification({ method: 'notifications/progress', params }).catch(() => undefined);
    },
  };
}

/** Editors start their servers in the home folder or the root, and name the project as a root. */
async function workingFolder(): Promise<string> {
  if ((cwd !== machine.home && cwd !== '/') || !mcp.server.getClientCapabilities()?.roots) return cwd;
  try {
    const [root] = (await mcp.server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS })).roots;
    return root ? fileURLToPath(root.uri) : cwd;
  } catch {
    return cwd;
  }
}

function toResult({ text, structured }: Reply): CallToolResult {
  return { content: [{ type: 'text', text }], structuredContent: structured };
}
