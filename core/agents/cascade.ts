// Cascade, the agent of Windsurf before 3.9.19.
import { join } from 'node:path';
import type { Machine } from '../machine';
import type { ConfigEntry, Setup } from './adapter';
import { finished } from './claude-format';
import { hookLine, listItem, mcpServer } from './entries';
import { type Hooks, NOT_NEWS, type Role } from './hooks';
import type { Payload } from './payload';
import { commandAction, fileAction, nativeShell } from './tool-calls';

export const cascadeHooks: Hooks = {
  caller: (payload) => ({
    hook: payload.text('agent_action_name') ?? 'unnamed',
    cwd: payload.at('tool_info').text('cwd'),
    sessionId: payload.text('trajectory_id'),
  }),
  action(payload, machine) {
    const info = payload.at('tool_info');
    switch (payload.text('agent_action_name')) {
      case 'pre_run_command':
        return commandAction(info, 'command_line', nativeShell(machine));
      case 'pre_write_code':
        return fileAction('write', info);
      case 'pre_read_code':
        return fileAction('read', info);
      default:
        return { type: 'other' };
    }
  },
  news: (payload) =>
    payload.text('agent_action_name') === 'post_cascade_response'
      ? [finished(payload.at('tool_info').text('response'))]
      : NOT_NEWS,
  // Only the exit code counts.
  reply: (verdict) => (verdict.type === 'deny' ? { stderr: verdict.reason, exitCode: 2 } : {}),
};

const GATED = ['pre_run_command', 'pre_write_code', 'pre_read_code'];

export function isCascade(payload: Payload): boolean {
  return payload.has('agent_action_name');
}

export function cascadeFolder({ home }: Machine): string {
  return join(home, '.codeium', 'windsurf');
}

export function cascadeEntries(setup: Setup): ConfigEntry[] {
  const { machine, approvals } = setup;
  const hook = (event: string, role: Role): ConfigEntry =>
    listItem(join(cascadeFolder(machine), 'hooks.json'), ['hooks', event], {
      [machine.platform === 'win32' ? 'powershell' : 'command']: hookLine(setup, 'windsurf', role, 'powershell'),
      show_output: false,
    });
  return [
    mcpServer(setup, join(cascadeFolder(machine), 'mcp_config.json')),
    hook('post_cascade_response', 'event'),
    ...(approvals ? GATED.map((event) => hook(event, 'gate')) : []),
  ];
}
