// Devin, the agent of Devin Desktop (Windsurf's new name) and of Devin CLI.
import { join } from 'node:path';
import type { Machine } from '../machine';
import type { ConfigEntry, Json, Setup } from './adapter';
import { commonCaller, hookGroup, newsWithPrompts } from './claude-format';
import { appData, BY_JSON, hookLine, listItem, mcpServer, TIMEOUT_SECONDS, xdgConfig } from './entries';
import type { Hooks, Role } from './hooks';
import { matcherOf, toolAction, type Tools } from './tool-calls';

export const devinHooks: Hooks = {
  caller: (payload, { env }) => ({
    ...commonCaller(payload),
    cwd: payload.text('cwd') ?? (env.DEVIN_PROJECT_DIR || undefined),
  }),
  action: (payload, machine) => toolAction(TOOLS, payload, machine),
  news: (payload) => newsWithPrompts(payload, [QUESTION_TOOL]),
  reply: (verdict) =>
    verdict.type === 'pass'
      ? {}
      : { stdout: { decision: verdict.type === 'allow' ? 'approve' : 'block', reason: verdict.reason } },
  borrows: {
    from: 'claude-code',
    // Claude Code always sends a transcript, and its tools have capitals.
    recognises: (payload, { env }) =>
      Boolean(env.DEVIN_PROJECT_DIR) &&
      !payload.has('transcript_path') &&
      !/^[A-Z]/.test(payload.text('tool_name') ?? ''),
    ownEntries: (machine) => devinConfig(machine),
  },
};

const TOOLS: Tools = { exec: 'native', write: 'write', edit: 'write', apply_patch: 'write', read: 'read' };
const QUESTION_TOOL = 'ask_user_question';
/** One name that Devin does not know would disable every hook in the file. */
const EVENTS = ['SessionStart', 'UserPromptSubmit', 'PermissionRequest', 'Stop', 'SessionEnd'];

export function devinFolder(machine: Machine): string {
  return join(machine.platform === 'win32' ? appData(machine) : xdgConfig(machine), 'devin');
}

export function devinConfig(machine: Machine): string {
  return join(devinFolder(machine), 'config.json');
}

export function devinEntries(setup: Setup): ConfigEntry[] {
  const file = devinConfig(setup.machine);
  const handler = (role: Role): Json => ({
    type: 'command',
    command:
      role === 'gate' && setup.machine.platform === 'win32'
        ? setup.launcher.line(['hook', 'windsurf', role, BY_JSON], 'any')
        : hookLine(setup, 'windsurf', role, 'any'),
    timeout: TIMEOUT_SECONDS[role],
  });
  return [
    mcpServer(setup, join(devinFolder(setup.machine), 'mcp_config.json')),
    listItem(file, ['permissions', 'allow'], 'mcp__taskbell__*'),
    ...EVENTS.map((event) => hookGroup(file, event, handler('event'))),
    hookGroup(file, 'PreToolUse', handler('event'), matcherOf([QUESTION_TOOL])),
    ...(setup.approvals
      ? [
          hookGroup(file, 'PreToolUse', handler('gate'), matcherOf(Object.keys(TOOLS))),
          hookGroup(file, 'PermissionRequest', handler('prompt')),
        ]
      : []),
  ];
}
