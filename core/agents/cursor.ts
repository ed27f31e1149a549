// The editor and the `agent` CLI, which share one folder.
import { join } from 'node:path';
import type { Machine } from '../machine';
import type { SessionEvent } from '../sessions/session';
import type { Adapter, ConfigEntry, Json, Setup } from './adapter';
import { finished, prompted } from './claude-format';
import { hookLine, listItem, mcpServer, TIMEOUT_SECONDS } from './entries';
import { type Action, type Caller, type News, NOT_NEWS, type Reply, type Role, type Verdict } from './hooks';
import type { Payload } from './payload';
import { commandAction, matcherOf, nativeShell, questionShown, toolAction, type Tools } from './tool-calls';
import { findLast } from './transcript';

export const cursor: Adapter = {
  id: 'cursor',
  name: 'Cursor',
  detect: (machine, probe) =>
    probe.exists(fileOf(machine, '')) || probe.isOnPath('cursor') || probe.isOnPath('cursor-agent'),
  entries,
  nextSteps: ({ approvals }) => [
    "In Cursor's editor, add TaskBell's `ask` tool to the allowlist when it first asks. Restart Cursor's CLI.",
    ...(approvals
      ? ['Cursor may ask again at the desk after you approve a command. Use auto-run to be asked once.']
      : []),
  ],
  hookSettings: () => ['.cursor/hooks.json'],
  hooks: {
    caller,
    action,
    news,
    reply,
    asksAgain: true,
    borrows: {
      from: 'claude-code',
      recognises: (payload) => payload.has('cursor_version'),
      ownEntries: (machine) => fileOf(machine, 'hooks.json'),
    },
  },
  // The CLI cuts a call off at 60 s, and its name may be the editor's.
  mcp: { client: /^cursor/i, waitSeconds: 50 },
};

const FILE_TOOLS: Tools = { Write: 'write', Delete: 'write', Read: 'read' };
/** One name that Cursor does not know would disable the user's whole file. */
const EVENTS = ['beforeSubmitPrompt', 'afterAgentResponse', 'stop', 'sessionEnd'];

const fileOf = ({ home }: Machine, name: string): string => join(home, '.cursor', name);

function entries(setup: Setup): ConfigEntry[] {
  const { machine, probe, approvals } = setup;
  const file = fileOf(machine, 'hooks.json');
  const cliConfig = fileOf(machine, 'cli-config.json');
  const hook = (event: string, role: Role, extra: Record<string, Json> = {}): ConfigEntry =>
    listItem(file, ['hooks', event], {
      command: hookLine(setup, 'cursor', role, 'powershell'),
      timeout: TIMEOUT_SECONDS[role],
      ...extra,
    });
  const gates = [
    hook('beforeShellExecution', 'gate', { failClosed: true }),
    hook('preToolUse', 'gate', { failClosed: true, matcher: matcherOf(Object.keys(FILE_TOOLS)) }),
  ];
  return [
    mcpServer(setup, fileOf(machine, 'mcp.json'), { type: 'stdio' }),
    // The CLI writes this file itself, with other keys that it requires.
    ...(probe.exists(cliConfig) ? [listItem(cliConfig, ['permissions', 'allow'], 'Mcp(taskbell:*)')] : []),
    // Creating this list would replace the one that the user keeps in the editor.
    {
      kind: 'json-item',
      file: fileOf(machine, 'permissions.json'),
      path: ['mcpAllowlist'],
      value: 'taskbell:*',
      onlyIfListed: true,
    },
    { kind: 'json-default', file, path: ['version'], value: 1 },
    // Past its loop limit, Cursor stops calling a `stop` hook.
    ...EVENTS.map((event) => hook(event, 'event', event === 'stop' ? { loop_limit: null } : {})),
    ...(approvals ? gates : []),
  ];
}

/** Hooks run in Cursor's own folder, which says nothing of the project. */
function caller(payload: Payload, { env, home }: Machine): Caller {
  const root = payload.list('workspace_roots')[0]?.text() || env.CURSOR_PROJECT_DIR || home;
  return {
    hook: payload.text('hook_event_name') ?? 'unnamed',
    // On Windows the editor writes /c:/Users.
    cwd: root.replace(/^\/(?=[a-z]:)/i, ''),
    sessionId: payload.text('conversation_id', 'session_id'),
  };
}

function action(payload: Payload, machine: Machine): Action {
  return payload.text('hook_event_name') === 'beforeShellExecution'
    ? commandAction(payload, 'command', nativeShell(machine))
    : toolAction({ ...FILE_TOOLS, Shell: 'native' }, payload, machine);
}

function news(payload: Payload): News {
  switch (payload.text('hook_event_name')) {
    case 'beforeSubmitPrompt':
      return [prompted(payload)];
    case 'afterAgentResponse':
      return [{ type: 'said', message: payload.text('text') ?? '' }];
    case 'stop':
      return stopNews(payload);
    case 'sessionEnd': {
      // `agent -p` fires no `stop`.
      const reason = payload.text('reason');
      const end = reason === 'completed' ? lastWords(payload) : reason === 'error' ? failure(payload) : undefined;
      return end ? [{ type: 'fallback', event: end }, { type: 'ended' }] : [{ type: 'ended' }];
    }
    default:
      return NOT_NEWS;
  }
}

function stopNews(payload: Payload): News {
  switch (payload.text('status')) {
    case 'aborted':
      return [{ type: 'interrupted' }];
    case 'error':
      // Ctrl+C in the CLI gives `aborted` and then `error`.
      return [{ type: 'fallback', event: failure(payload) }];
    default:
      return [lastWords(payload)];
  }
}

function failure(payload: Payload): SessionEvent {
  return { type: 'failed', message: payload.text('error_message') ?? 'The turn ended with an error.' };
}

/** Its question card fires no hook, and shows only as the transcript's last entry. */
function lastWords(payload: Payload): SessionEvent {
  const last = findLast(payload.text('transcript_path'), (line) => (line.has('role') ? line : undefined));
  const parts = last?.text('role') === 'assistant' ? last.at('message').list('content') : [];
  const question = parts.find((part) => part.text('name') === 'AskQuestion');
  return question
    ? questionShown(question.at('input'))
    : finished(parts.findLast((part) => part.has('text'))?.text('text'));
}

/** With `failClosed`, printing nothing would block. Only `user_message` reaches the model in current versions. */
function reply(verdict: Verdict, payload: Payload | undefined): Reply {
  switch (verdict.type) {
    case 'pass':
      return { stdout: payload?.text('hook_event_name') === 'beforeSubmitPrompt' ? { continue: true } : {} };
    case 'allow':
      return { stdout: { permission: 'allow' } };
    case 'deny':
      return { stdout: { permission: 'deny', user_message: verdict.reason, agent_message: verdict.reason } };
  }
}
