import { join } from 'node:path';
import type { Machine } from '../machine';
import type { Adapter, ConfigEntry, Json, Setup } from './adapter';
import { commonCaller, commonNews, finished, hookGroup, prompted } from './claude-format';
import { GATE_STATUS, hookLine, MCP_TIMEOUT_SECONDS, mcpServer, TIMEOUT_SECONDS } from './entries';
import { type Failure, type News, NOT_NEWS, type Role } from './hooks';
import type { Payload } from './payload';
import { matcherOf, permissionShown, questionShown, toolAction, type Tools } from './tool-calls';

export const geminiCli: Adapter = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  // Antigravity uses the same folder, so the folder alone proves nothing.
  detect: (machine, probe) => probe.isOnPath('gemini') || probe.exists(settingsOf(machine)),
  entries,
  nextSteps: () => ['Restart Gemini CLI. It runs hooks and MCP servers only in folders that you have trusted.'],
  hooksOffSwitch: { path: ['hooksConfig', 'enabled'], value: false },
  hookSettings: (machine) => ['.gemini/settings.json', '.gemini/trustedFolders.json', settingsOf(machine)],
  hooks: {
    caller: (payload) => ({ ...commonCaller(payload), transcript: payload.text('transcript_path') }),
    action: (payload, machine) => toolAction(TOOLS, payload, machine),
    news,
    asksAgain: true,
    // It has no "allow" that skips its prompt. With nothing on stdout it would read stderr as the answer.
    reply: (verdict) => ({ stdout: verdict.type === 'deny' ? { decision: 'deny', reason: verdict.reason } : {} }),
    transcriptErrors: { live: false, read: failureIn },
  },
  // Progress does not extend the limit, which is 600 s for an entry that the user wrote.
  mcp: { client: /^gemini-cli/, waitSeconds: 540 },
};

const TOOLS: Tools = {
  run_shell_command: 'native',
  write_file: 'write',
  replace: 'write',
  read_file: 'read',
  grep_search: 'read',
};
const EVENTS = ['SessionStart', 'BeforeAgent', 'AfterAgent', 'Notification', 'SessionEnd'];
/** All that its hooks say of an API error. */
const NO_RESPONSE = '[no response text]';

const settingsOf = ({ env, home }: Machine): string => join(env.GEMINI_CLI_HOME || home, '.gemini', 'settings.json');

function entries(setup: Setup): ConfigEntry[] {
  const file = settingsOf(setup.machine);
  const handler = (role: Role): Json => ({
    type: 'command',
    // The name is what it shows while the hook runs.
    name: role === 'gate' ? GATE_STATUS : 'TaskBell',
    command: hookLine(setup, 'gemini-cli', role, 'powershell'),
    timeout: TIMEOUT_SECONDS[role] * 1000,
  });
  return [
    mcpServer(setup, file, { trust: true, timeout: MCP_TIMEOUT_SECONDS * 1000 }),
    ...EVENTS.map((event) => hookGroup(file, event, handler('event'))),
    hookGroup(file, 'BeforeTool', handler('event'), matcherOf(['ask_user'])),
    ...(setup.approvals ? [hookGroup(file, 'BeforeTool', handler('gate'), matcherOf(Object.keys(TOOLS)))] : []),
  ];
}

function news(payload: Payload): News {
  switch (payload.text('hook_event_name')) {
    case 'BeforeAgent':
      return [prompted(payload)];
    case 'AfterAgent': {
      const response = payload.text('prompt_response');
      return response === NO_RESPONSE
        ? [{ type: 'failed', message: 'The turn ended with no response, which usually means an API error.' }]
        : [finished(response)];
    }
    case 'BeforeTool':
      return payload.text('tool_name') === 'ask_user' ? [questionShown(payload.at('tool_input'))] : NOT_NEWS;
    case 'Notification': {
      const details = payload.at('details');
      if (payload.text('notification_type') !== 'ToolPermission') return NOT_NEWS;
      if (details.text('type') === 'ask_user') return 'the question was reported already, with its text';
      return [permissionShown(details.text('toolDisplayName', 'type'), details.text('command'))];
    }
    default:
      return commonNews(payload);
  }
}

/** A headless run that fails fires only SessionEnd. So does a turn that the user cancels, but that leaves an `info` line. */
function failureIn(line: Payload): Failure | undefined {
  const type = line.text('type');
  if (!type) return undefined;
  return {
    message: 'It stopped in the middle of its turn, which usually means an API error.',
    at: type === 'info' ? 0 : Date.parse(line.text('timestamp') ?? ''),
  };
}
