// The CLI and VS Code's chat, which load the same hooks folder.
import { join } from 'node:path';
import type { Machine } from '../machine';
import type { Adapter, ConfigEntry, Json, Setup } from './adapter';
import { apiMessage } from './api-message';
import { commonCaller, commonNews, finished, permissionReply } from './claude-format';
import { hookLine, MCP_TIMEOUT_SECONDS, mcpServer, TIMEOUT_SECONDS } from './entries';
import { type News, NOT_NEWS, type Role } from './hooks';
import type { Payload } from './payload';
import { questionShown, toolAction, type Tools } from './tool-calls';
import { catchUp, findLast } from './transcript';

export const copilot: Adapter = {
  id: 'copilot',
  name: 'Copilot',
  detect: (machine, probe) => probe.exists(folderOf(machine)) || probe.isOnPath('copilot'),
  entries,
  nextSteps: () => ['Restart Copilot CLI, or start a new chat in VS Code.'],
  hookSettings: (machine) => [
    '.copilot/hooks',
    '.copilot/config.json',
    '.copilot/settings.json',
    '.github/hooks',
    hooksOf(machine),
  ],
  hooks: {
    caller: commonCaller,
    action: (payload, machine) => toolAction(TOOLS, payload, machine),
    news,
    reply: permissionReply,
    dropsStderr: true,
    // VS Code does so with `chat.useClaudeHooks`, and the CLI in the home folder. Claude Code sends no timestamp.
    borrows: {
      from: 'claude-code',
      recognises: (payload) =>
        payload.has('timestamp') && /copilot-chat|session-state|^$/i.test(payload.text('transcript_path') ?? ''),
      // Only the CLI follows COPILOT_HOME.
      ownEntries: (machine) => hooksOf(machine.env.COPILOT_CLI ? machine : { ...machine, env: {} }),
    },
  },
  // The CLI's limit is reset by progress, and VS Code has none.
  mcp: {
    client: /^(copilot-cli|Visual Studio Code)/,
    waitSeconds: 540,
    sessionId: (env) => env.COPILOT_AGENT_SESSION_ID,
  },
};

const TOOLS: Tools = {
  Bash: 'native',
  PowerShell: 'powershell',
  powershell: 'powershell',
  Write: 'write',
  Edit: 'write',
  Read: 'read',
  Grep: 'read',
  apply_patch: 'write',
  // VS Code's names.
  run_in_terminal: 'native',
  create_file: 'write',
  replace_string_in_file: 'write',
  multi_replace_string_in_file: 'write',
  insert_edit_into_file: 'write',
  read_file: 'read',
};
const QUESTION_TOOL = 'vscode_askQuestions';
const EVENTS = ['SessionStart', 'UserPromptSubmit', 'Stop', 'Notification', 'ErrorOccurred', 'SessionEnd'];
const PROMPTS = ['permission_prompt', 'elicitation_dialog'];

const folderOf = ({ env, home }: Machine): string => env.COPILOT_HOME || join(home, '.copilot');
const hooksOf = (machine: Machine): string => join(folderOf(machine), 'hooks', 'taskbell.json');

function entries(setup: Setup): ConfigEntry[] {
  const { machine, approvals } = setup;
  const handler = (role: Role): Record<string, Json> => ({
    type: 'command',
    [machine.platform === 'win32' ? 'powershell' : 'bash']: hookLine(setup, 'copilot', role, 'powershell'),
    // Its bash would run this file first, and the file could end the hook with no objection.
    env: { BASH_ENV: '' },
    timeout: TIMEOUT_SECONDS[role],
  });
  const hooks = {
    ...Object.fromEntries(EVENTS.map((event) => [event, [handler('event')]])),
    // VS Code may ignore a matcher, so the hook checks the tool's name as well.
    PreToolUse: [{ ...handler('event'), matcher: QUESTION_TOOL }, ...(approvals ? [handler('gate')] : [])],
  };
  return [
    mcpServer(setup, join(folderOf(machine), 'mcp-config.json'), {
      type: 'stdio',
      tools: ['*'],
      timeout: MCP_TIMEOUT_SECONDS * 1000,
    }),
    { kind: 'file', file: hooksOf(machine), text: `${JSON.stringify({ version: 1, hooks }, null, 2)}\n` },
  ];
}

function news(payload: Payload): News {
  switch (payload.text('hook_event_name')) {
    case 'Stop':
      return [finished(lastReply(payload))];
    case 'ErrorOccurred':
      return payload.text('error_context') === 'tool_execution'
        ? 'a tool failed, and the turn goes on'
        : [{ type: 'failed', message: apiMessage(payload.at('error').text('message') ?? '') }];
    case 'Notification':
      return PROMPTS.includes(payload.text('notification_type') ?? '')
        ? [{ type: 'waiting', message: payload.text('message', 'title') ?? '' }]
        : 'this notification is not about a prompt';
    case 'PreToolUse':
      return payload.text('tool_name') === QUESTION_TOOL ? [questionShown(payload.at('tool_input'))] : NOT_NEWS;
    default:
      return commonNews(payload);
  }
}

function lastReply(payload: Payload): string | undefined {
  const [transcript, time] = [payload.text('transcript_path'), payload.text('timestamp')];
  // The CLI (1.0.102) writes the reply about 100 ms after it has called this hook, together with a note of the call.
  if (transcript && time && payload.has('stop_reason')) catchUp(transcript, time);
  return findLast(transcript, replyIn);
}

/** The search stops at the user's message, so that an earlier turn's words are never taken for this one's. */
function replyIn(line: Payload): string | undefined {
  if (line.text('type') === 'user.message') return '';
  return line.text('type') === 'assistant.message' ? line.at('data').text('content') : undefined;
}
