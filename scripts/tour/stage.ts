import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { dialRunningHub, type HubClient } from '../../core/hub/client';
import { detachedClient } from '../../core/hub/detached';
import { retire } from '../../core/hub/election';
import { type Machine, pickVariables } from '../../core/machine';
import { pathsOf } from '../../core/paths';

const BUNDLES = resolve(__dirname, '../../dist');

/** A temporary home with no phone, in which the tour plays the agent against the built programs. */
export class Stage {
  readonly home = mkdtempSync(join(tmpdir(), 'taskbell-tour-'));
  readonly hub: HubClient;
  private readonly project = join(this.home, 'shop');
  private readonly env = {
    ...pickVariables(process.env, ['SystemRoot']),
    HOME: this.home,
    USERPROFILE: this.home,
    PATH: '',
  };
  private readonly machine: Machine = { home: this.home, host: hostname(), platform: process.platform, env: this.env };
  private readonly mcp = new Client({ name: 'claude-code', version: 'tour' });
  private readonly hooks: ChildProcess[] = [];

  constructor() {
    mkdirSync(join(this.project, '.git'), { recursive: true });
    writeFileSync(join(this.project, '.git/HEAD'), 'ref: refs/heads/main\n');
    this.hub = detachedClient(this.machine, BUNDLES);
  }

  /** Calls `ask` over MCP until it has a result, and returns what the model would read. */
  async ask(input: Record<string, unknown>): Promise<string> {
    const server = { command: process.execPath, args: [join(BUNDLES, 'mcp.cjs')], env: this.env, cwd: this.project };
    await this.mcp.connect(new StdioClientTransport(server));
    let call = { name: 'ask', arguments: input };
    for (;;) {
      const { content, structuredContent } = await this.mcp.callTool(call, undefined, {
        resetTimeoutOnProgress: true,
        onprogress() {},
      });
      const { status, id } = (structuredContent ?? {}) as { status?: string; id?: string };
      if (status !== 'pending') return (content as { text: string }[]).map((part) => part.text).join('\n');
      call = { name: 'wait_for_answer', arguments: { id } };
    }
  }

  /** Returns what the hook printed. A command in the payload is only ever data. */
  hook(role: 'gate' | 'event', payload: Record<string, unknown>): Promise<string> {
    const child = spawn(process.execPath, [join(BUNDLES, 'hook.cjs'), 'claude-code', role], {
      env: this.env,
      cwd: this.project,
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.hooks.push(child);
    child.stdin.end(JSON.stringify({ session_id: 'tour', cwd: this.project, ...payload }));
    return text(child.stdout);
  }

  async dispose(): Promise<void> {
    // The clients go first, or they would start the next hub.
    for (const child of this.hooks) child.kill('SIGKILL');
    this.hub.dispose();
    await this.mcp.close();
    const hub = await dialRunningHub(pathsOf(this.machine));
    if (hub) await retire(hub);
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}
