import { join } from 'node:path';
import type { Machine } from '../machine';
import { VERSION } from '../version';
import type { ConfigEntry, HookList, Json, Setup } from './adapter';
import { apiMessage } from './api-message';
import { commonCaller, finished, hookGroup, isOfSubagent, newsWithPrompts, permissionReply } from './claude-format';
import { GATE_STATUS, hookLine, MCP_TIMEOUT_SECONDS, TIMEOUT_SECONDS } from './entries';
import type { Caller, Failure, News, Role } from './hooks';
import type { Payload } from './payload';
import type { HookedAdapter } from './registry';
import { matcherOf, toolAction, type Tools } from './tool-calls';

export const codex: HookedAdapter = {
  id: 'codex',
  name: 'Codex',
  detect: (machine, probe) => probe.exists(folderOf(machine)) || probe.isOnPath('codex'),
  entries,
  nextSteps: () => [
    'Start Codex and trust TaskBell\'s hooks at "Hooks need review". Until then it skips them without a word.',
  ],
  strictJson: { takesBom: false },
  // Cursor's file of the same name needs this key, and one that Codex does not know voids the file.
  hooksOffSwitch: { path: ['version'] },
  hookList: {
    program: 'codex',
    args: ['app-server'],
    questions: ({ home }) => [
      { id: 1, method: 'initialize', params: { clientInfo: { name: 'taskbell-doctor', version: VERSION } } },
      { method: 'initialized' },
      { id: 2, method: 'hooks/list', params: { cwds: [home] } },
    ],
    read: hooksThatRun,
  },
  hookSettings: (machine) => FILES.flatMap((name) => [`.codex/${name}`, join(folderOf(machine), name)]),
  hooks: {
    caller,
    action: (payload, machine) => toolAction(TOOLS, payload, machine),
    news,
    // An "allow" counts as a failure of the hook, and so blocks the command.
    reply: (verdict) => (verdict.type === 'deny' ? permissionReply(verdict) : {}),
    detachedFromTerminal: true,
    transcriptErrors: { live: true, read: failureIn },
  },
  // Progress does not extend the limit, which is 300 s for an entry that the user wrote.
  mcp: {
    client: /^codex/,
    waitSeconds: 280,
    sessionId: (_env, { threadId }) => (typeof threadId === 'string' ? threadId : undefined),
  },
};

const FILES = ['hooks.json', 'config.toml'];
const TOOLS: Tools = { Bash: 'native', apply_patch: 'write' };
const QUESTION_TOOLS = ['request_user_input', 'request_user_input_async'];
const EVENTS = ['SessionStart', 'UserPromptSubmit', 'PermissionRequest', 'Stop'];
/** Codex gives these three seconds at most. */
const HURRIED_EVENTS = ['Interrupt', 'SessionEnd'];
const TITLE_PROMPT = /^Generate a concise, single-line task title/;

const folderOf = ({ env, home }: Machine): string => env.CODEX_HOME || join(home, '.codex');

/** The user's trust is tied to each entry's text and position, so those that come and go with approvals are last. */
function entries(setup: Setup): ConfigEntry[] {
  const { machine, launcher, approvals } = setup;
  const file = join(folderOf(machine), 'hooks.json');
  const handler = (role: Role): Record<string, Json> => ({
    type: 'command',
    command: hookLine(setup, 'codex', role, 'any'),
    timeout: TIMEOUT_SECONDS[role],
  });
  const gate = { ...handler('gate'), onFailure: 'block', statusMessage: GATE_STATUS };
  const prompt = { ...handler('prompt'), statusMessage: GATE_STATUS };
  const withApprovals = [
    hookGroup(file, 'PreToolUse', gate, matcherOf(Object.keys(TOOLS))),
    hookGroup(file, 'PreToolUse', prompt, matcherOf(['request_user_input'])),
    hookGroup(file, 'PermissionRequest', prompt),
  ];
  return [
    {
      kind: 'toml-table',
      file: join(folderOf(machine), 'config.toml'),
      path: ['mcp_servers', 'taskbell'],
      value: {
        ...launcher.exec(['mcp']),
        tool_timeout_sec: MCP_TIMEOUT_SECONDS,
        default_tools_approval_mode: 'approve',
        // Otherwise the model does not see the tools, and a waiting call returns to it after 30 s.
        omit_tools_from: ['deferred', 'code_mode'],
      },
    },
    ...EVENTS.map((event) => hookGroup(file, event, handler('event'))),
    ...HURRIED_EVENTS.map((event) => hookGroup(file, event, { ...handler('event'), timeout: 3 })),
    hookGroup(file, 'PreToolUse', handler('event'), matcherOf(QUESTION_TOOLS)),
    ...(approvals ? withApprovals : []),
  ];
}

function hooksThatRun(line: Payload): ReturnType<HookList['read']> {
  const [listed] = line.at('result').list('data');
  if (!listed) return undefined;
  const runs = (hook: Payload): boolean =>
    hook.at('enabled').toJSON() !== false && !['untrusted', 'modified'].includes(hook.text('trustStatus') ?? '');
  return {
    commands: listed
      .list('hooks')
      .filter(runs)
      .flatMap((hook) => hook.text('command') ?? []),
    warnings: listed.list('warnings').flatMap((warning) => warning.text() ?? []),
  };
}

function caller(payload: Payload): Caller {
  if (isNotify(payload)) return { hook: 'notify', cwd: payload.text('cwd'), sessionId: payload.text('thread-id') };
  // A subagent's call has its parent's session and a transcript of its own.
  return {
    ...commonCaller(payload),
    transcript: isOfSubagent(payload) ? undefined : payload.text('transcript_path'),
  };
}

function news(payload: Payload): News {
  if (isNotify(payload)) return notifyNews(payload);
  if (payload.text('hook_event_name') === 'Interrupt') return [{ type: 'interrupted' }];
  return newsWithPrompts(payload, QUESTION_TOOLS);
}

/** The payload of the `notify` setting, which comes as the last argument. */
function isNotify(payload: Payload): boolean {
  return payload.text('type') === 'agent-turn-complete';
}

function notifyNews(payload: Payload): News {
  if (!payload.text('client')) return 'it came from a subagent';
  if (TITLE_PROMPT.test(payload.list('input-messages')[0]?.text() ?? '')) return 'Codex was only naming the session';
  return [{ type: 'fallback', event: finished(payload.text('last-assistant-message')) }];
}

/** An error of the model's API fires no hook. */
function failureIn(line: Payload): Failure | undefined {
  const event = line.at('payload');
  const message = event.text('type') === 'task_complete' ? event.at('error').text('message') : undefined;
  return message ? { message: apiMessage(message), at: Date.parse(line.text('timestamp') ?? '') } : undefined;
}
