// The hook format that Claude Code began and that Codex, Copilot, Devin and Gemini follow in part.
import type { SessionEvent } from '../sessions/session';
import type { ConfigEntry, Json } from './adapter';
import { listItem } from './entries';
import { type Caller, type News, NOT_NEWS, type Reply, type Verdict } from './hooks';
import type { Payload } from './payload';
import { permissionShown, questionShown } from './tool-calls';

/** Starts what TaskBell itself types into a session. */
export const RELAYED = '[TaskBell]';

/** An entry that joins the list of an event's groups. */
export function hookGroup(file: string, event: string, handler: Json, matcher?: string): ConfigEntry {
  return listItem(file, ['hooks', event], { ...(matcher && { matcher }), hooks: [handler] });
}

export function commonCaller(payload: Payload): Caller {
  return {
    hook: payload.text('hook_event_name') ?? 'unnamed',
    cwd: payload.text('cwd'),
    sessionId: payload.text('session_id', 'sessionId'),
  };
}

export function commonNews(payload: Payload): News {
  if (isOfSubagent(payload)) return 'it came from a subagent';
  switch (payload.text('hook_event_name')) {
    case 'SessionStart':
      return [{ type: 'started' }];
    case 'UserPromptSubmit':
      return [prompted(payload)];
    case 'Stop':
      return [finished(payload.text('last_assistant_message'))];
    case 'SessionEnd':
      return [{ type: 'ended' }];
    default:
      return NOT_NEWS;
  }
}

/** For an agent with no event for a prompt on its screen: the hooks that run just before one stand in for it. */
export function newsWithPrompts(payload: Payload, questionTools: string[]): News {
  const tool = payload.text('tool_name');
  const input = payload.at('tool_input');
  switch (payload.text('hook_event_name')) {
    case 'PermissionRequest':
      return [permissionShown(tool, input.text('command'))];
    case 'PreToolUse':
      return questionTools.includes(tool ?? '') ? [questionShown(input)] : NOT_NEWS;
    default:
      return commonNews(payload);
  }
}

export function prompted(payload: Payload): SessionEvent {
  const prompt = payload.text('prompt') ?? '';
  return {
    type: 'prompted',
    prompt,
    byPerson: !prompt.startsWith(RELAYED) && !/^\s*<(task-notification|hook_prompt|system_notification)\b/.test(prompt),
  };
}

export function finished(message: string | undefined, background: string[] = []): SessionEvent {
  return { type: 'finished', message: message ?? '', background };
}

export function permissionReply(verdict: Verdict): Reply {
  return verdict.type === 'pass' ? {} : permissionDecision(verdict.type, verdict.reason);
}

/** Exactly these keys: Codex runs the command if a deny has one more. */
export function permissionDecision(decision: 'allow' | 'deny' | 'ask', reason: string): Reply {
  const output = { hookEventName: 'PreToolUse', permissionDecision: decision, permissionDecisionReason: reason };
  return { stdout: { hookSpecificOutput: output } };
}

export function isOfSubagent(payload: Payload): boolean {
  return Boolean(payload.text('agent_id'));
}
