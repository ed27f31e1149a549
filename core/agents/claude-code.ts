import { join } from 'node:path';
import type { Machine } from '../machine';
import type { ConfigEntry, Json, Setup } from './adapter';
import { commonCaller, commonNews, finished, hookGroup, isOfSubagent, permissionReply } from './claude-format';
import { GATE_STATUS, hookLine, listItem, mcpServer, MCP_TIMEOUT_SECONDS, MCP_TOOLS, TIMEOUT_SECONDS } from './entries';
import type { Failure, News, Role } from './hooks';
import type { Payload } from './payload';
import type { HookedAdapter } from './registry';
import { toolAction, type Tools } from './tool-calls';

export const claudeCode: HookedAdapter = {
  id: 'claude-code',
  name: 'Claude Code',
  detect: (machine, probe) => probe.exists(folderOf(machine)) || probe.isOnPath('claude'),
  entries,
  nextSteps: () => ['Restart Claude Code, so that it finds the `ask` tool.'],
  strictJson: { takesBom: true },
  hooksOffSwitch: { path: ['disableAllHooks'], value: true },
  hookSettings: (machine) => ['.claude/settings.json', '.claude/settings.local.json', claudeSettings(machine)],
  hooks: {
    caller: (payload, { env }) => ({
      ...commonCaller(payload),
      pid: /^[1-9]\d{0,8}$/.test(env.CLAUDE_PID ?? '') ? Number(env.CLAUDE_PID) : undefined,
      transcript: payload.text('transcript_path'),
      headless: env.CLAUDE_CODE_SESSION_ATTENDED === '0',
    }),
    action: (payload, machine) => toolAction(TOOLS, payload, machine),
    news,
    reply: permissionReply,
    transcriptErrors: { live: false, read: failureIn },
  },
  // After 120 s a call moves to the background, and its result is marked as not coming from the user.
  mcp: { client: /^claude-code$/, waitSeconds: 100, sessionId: (env) => env.CLAUDE_CODE_SESSION_ID },
};

const EVENTS = ['SessionStart', 'UserPromptSubmit', 'Notification', 'Stop', 'StopFailure', 'SessionEnd'];
const TOOL_ENDS = ['PostToolUse', 'PostToolUseFailure'];
const PROMPTS = ['permission_prompt', 'elicitation_dialog', 'elicitation_url_dialog', 'agent_needs_input'];
const TOOLS: Tools = {
  Bash: 'bash',
  PowerShell: 'powershell',
  Write: 'write',
  Edit: 'write',
  MultiEdit: 'write',
  NotebookEdit: 'write',
  Read: 'read',
  Grep: 'read',
};

const folderOf = ({ env, home }: Machine): string => env.CLAUDE_CONFIG_DIR || join(home, '.claude');
export const claudeSettings = (machine: Machine): string => join(folderOf(machine), 'settings.json');

function entries(setup: Setup): ConfigEntry[] {
  const { machine, approvals } = setup;
  const stateFile = join(machine.env.CLAUDE_CONFIG_DIR || machine.home, '.claude.json');
  const file = claudeSettings(machine);
  const gate = { ...handler(setup, 'gate'), onFailure: 'block', statusMessage: GATE_STATUS };
  const withApprovals = [
    hookGroup(file, 'PreToolUse', gate, Object.keys(TOOLS).join('|')),
    // With `onFailure`, its timeout would close the dialog under the user's hands.
    hookGroup(file, 'PermissionRequest', handler(setup, 'prompt')),
    ...TOOL_ENDS.map((event) => hookGroup(file, event, { ...handler(setup, 'tool'), async: true })),
    hookGroup(file, 'Stop', { ...handler(setup, 'wake'), asyncRewake: true }),
  ];
  return [
    mcpServer(setup, stateFile, { type: 'stdio', timeout: MCP_TIMEOUT_SECONDS * 1000, alwaysLoad: true }),
    ...MCP_TOOLS.map((tool) => listItem(file, ['permissions', 'allow'], `mcp__taskbell__${tool}`)),
    ...EVENTS.map((event) => hookGroup(file, event, handler(setup, 'event'))),
    ...(approvals ? withApprovals : []),
  ];
}

/** Never with `args`: other agents run these entries too and drop them, and a bare cmd.exe would run the payload. */
function handler(setup: Setup, role: Role): Record<string, Json> {
  // PowerShell would turn the status that wakes into 1. Git Bash takes this as a plain exit, and cmd as spare arguments.
  const ending = role === 'wake' && setup.machine.platform === 'win32' ? ' ; exit $LASTEXITCODE' : '';
  return {
    type: 'command',
    command: hookLine(setup, 'claude-code', role, 'any') + ending,
    timeout: TIMEOUT_SECONDS[role],
  };
}

function news(payload: Payload): News {
  switch (payload.text('hook_event_name')) {
    case 'Notification':
      return PROMPTS.includes(payload.text('notification_type') ?? '')
        ? [{ type: 'waiting', message: payload.text('message') ?? '' }]
        : 'this notification is not about a prompt';
    case 'Stop': {
      const running = payload.list('background_tasks').map((task) => task.text('description', 'type') ?? 'a task');
      return [finished(payload.text('last_assistant_message'), running)];
    }
    case 'StopFailure':
      return isOfSubagent(payload)
        ? commonNews(payload)
        : [{ type: 'failed', message: payload.text('last_assistant_message', 'error') ?? '' }];
    default:
      return commonNews(payload);
  }
}

/** Under `-p` the StopFailure hook dies with the agent, before it has run. */
function failureIn(line: Payload): Failure | undefined {
  if (line.at('isApiErrorMessage').toJSON() !== true || line.at('isSidechain').toJSON() === true) return undefined;
  return {
    message: line.at('message').list('content')[0]?.text('text') ?? '',
    at: Date.parse(line.text('timestamp') ?? ''),
  };
}
