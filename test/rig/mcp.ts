import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { onCleanup } from './cleanup';
import { type Sandbox, TASKBELL } from './sandbox';

export interface McpOptions {
  /** The `clientInfo.name` to introduce itself with. */
  name?: string;
  /** The server's program and arguments; by default the built `taskbell mcp`. */
  command?: string[];
  env?: Record<string, string>;
}

/** The SDK's own client, talking over stdio to a server in the sandbox. */
export async function connectMcp(sandbox: Sandbox, options: McpOptions = {}) {
  const [command, ...args] = options.command ?? [process.execPath, TASKBELL, 'mcp'];
  const env = { ...sandbox.env, ...options.env };
  sandbox.refuseDefaultServer();
  const transport = new StdioClientTransport({ command: command!, args, env, cwd: sandbox.project, stderr: 'pipe' });
  let stderr = '';
  transport.stderr!.on('data', (text) => (stderr += text));
  const client = new Client({ name: options.name ?? 'test-client', version: '1.0.0' });
  onCleanup(() => client.close());
  await client.connect(transport).catch((cause) => {
    throw new Error(`The MCP server did not start: ${stderr}`, { cause });
  });

  async function callTool(name: string, input: Record<string, unknown>, request?: RequestOptions) {
    const result = CallToolResultSchema.parse(await client.callTool({ name, arguments: input }, undefined, request));
    const text = result.content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
    return { text, structured: result.structuredContent, isError: result.isError === true };
  }

  return {
    client,
    pid: transport.pid!,
    stderr: () => stderr,
    close: () => client.close(),
    /** `request` takes `signal`, `onprogress` and `timeout`. A test may end with the call still open. */
    call(...call: Parameters<typeof callTool>) {
      const result = callTool(...call);
      result.catch(() => {});
      return result;
    },
  };
}
