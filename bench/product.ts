import assert from 'node:assert/strict';
import { join } from 'node:path';
import { fixture } from '../test/rig/hook-calls';
import { hubClient } from '../test/rig/hub-client';
import { LAUNCHER } from '../test/rig/installed';
import type { Ntfy } from '../test/rig/ntfy';
import { type Config, createSandbox, type Sandbox } from '../test/rig/sandbox';
import { type Run, start } from './stopwatch';

/** Runs the real set-up in a new home, for Claude Code with approvals on. */
export async function install(ntfy: Ntfy, config: Config = {}): Promise<Product> {
  const sandbox = await createSandbox({ config: false });
  const flags = ['--agents', 'claude-code', '--approvals', '--server', ntfy.url, '--ntfy', ntfy.newTopic()];
  const { code, stdout, stderr } = await sandbox.taskbell(['setup', '--yes', ...flags]);
  assert.equal(code, 0, stdout + stderr);
  sandbox.writeConfig({ PHONE_DELAY: 0, ...config });
  return new Product(sandbox, ntfy.topic);
}

/** TaskBell as the agent and the user reach it. Commands in payloads are data, and never run. */
export class Product {
  private calls = 0;

  constructor(
    readonly sandbox: Sandbox,
    readonly topic: string,
  ) {}

  /** Runs the line that set-up registered for this event, through a shell as the agent does. */
  hook(event: string, fields: object = {}): Run {
    const { command } = this.sandbox.readJson('.claude/settings.json').hooks[event][0].hooks[0];
    return this.runLine(command, event, fields);
  }

  gate(command: string): Run {
    return this.hook('PreToolUse', { tool_input: { command }, tool_use_id: `toolu_${++this.calls}` });
  }

  /** The same call without the agent's shell in front of the launcher. */
  launchGate(command: string): Run {
    const payload = this.payload('PreToolUse', { tool_input: { command } });
    return start(this.sandbox, this.sandbox.path(LAUNCHER), ['hook', 'claude-code', 'gate'], payload);
  }

  runLine(line: string, event: string, fields: object): Run {
    return start(this.sandbox, '/bin/sh', ['-c', line], this.payload(event, fields));
  }

  private payload(event: string, fields: object): string {
    const place = { cwd: this.sandbox.project, transcript_path: join(this.sandbox.tmp, 'transcript.jsonl') };
    return JSON.stringify(fixture(`claude-code/${event}`, { ...place, ...fields }));
  }

  /** The registered MCP server, with stdin open. */
  mcp(): Run {
    const { command, args } = this.sandbox.readJson('.claude.json').mcpServers.taskbell;
    return start(this.sandbox, command, args);
  }

  command(...args: string[]): Run {
    return start(this.sandbox, this.sandbox.path(LAUNCHER), args, '');
  }

  client() {
    return hubClient(this.sandbox, this.sandbox.path('.taskbell/runtime'));
  }
}
