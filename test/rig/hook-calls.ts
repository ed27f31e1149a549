import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ChildOptions } from './child';
import { ROOT, type Sandbox } from './sandbox';

export const HOOK = join(ROOT, 'dist/hook.cjs');
export const PAYLOADS = join(ROOT, 'test/fixtures/payloads');
export const APPROVALS_LOG = '.config/taskbell/approvals.log';
export const HOOK_LOG = '.config/taskbell/hook.log';

/** A payload from the fixtures, such as `claude-code/Stop`, with some fields replaced. */
export function fixture(name: string, changes: object = {}) {
  const file = /^(cursor|devin|windsurf|vscode-copilot)\//.test(name) ? `${name}.from-docs.json` : `${name}.json`;
  return { ...JSON.parse(readFileSync(join(PAYLOADS, file), 'utf8')), ...changes };
}

/** Starts the built hook as an agent does. With no payload, stdin stays open. */
export function startHook(sandbox: Sandbox, entry: string, payload?: object | string, env?: ChildOptions['env']) {
  const input = typeof payload === 'object' ? JSON.stringify(payload) : payload;
  return sandbox.spawn(process.execPath, [HOOK, ...entry.split(' ')], { input, env });
}

/** Claude Code's payload before a shell command. The command is only ever data. */
export function beforeCommand(sandbox: Sandbox, command: string) {
  return fixture('claude-code/PreToolUse', { cwd: sandbox.project, tool_input: { command } });
}
