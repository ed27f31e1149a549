import { join } from 'node:path';
import type { Machine } from '../machine';
import type { Adapter, ConfigEntry, Json } from './adapter';

const EVENTS = ['SessionStart', 'UserPromptSubmit', 'Notification', 'Stop', 'StopFailure', 'SessionEnd'];

const folderOf = ({ env, home }: Machine): string => env.CLAUDE_CONFIG_DIR || join(home, '.claude');
const stateFileOf = ({ env, home }: Machine): string => join(env.CLAUDE_CONFIG_DIR || home, '.claude.json');

export const claudeCode: Adapter = {
  id: 'claude-code',
  name: 'Claude Code',
  detect: (machine, probe) => probe.exists(folderOf(machine)) || probe.isOnPath('claude'),
  entries({ machine, launcher, approvals }) {
    const file = join(folderOf(machine), 'settings.json');
    const item = (path: string[], value: Json): ConfigEntry => ({ kind: 'json-item', file, path, value });
    const hook = (role: string): Record<string, Json> => ({
      type: 'command',
      ...launcher.exec(['hook', 'claude-code', role]),
    });
    const gate = { matcher: 'Bash|PowerShell', hooks: [{ ...hook('gate'), timeout: 3600, onFailure: 'block' }] };
    return [
      {
        kind: 'json-key',
        file: stateFileOf(machine),
        path: ['mcpServers', 'taskbell'],
        value: { type: 'stdio', ...launcher.exec(['mcp']), timeout: 3_600_000, alwaysLoad: true },
      },
      ...['ask', 'wait_for_answer', 'notify'].map((tool) => item(['permissions', 'allow'], `mcp__taskbell__${tool}`)),
      ...EVENTS.map((event) => item(['hooks', event], { hooks: [{ ...hook('event'), timeout: 30 }] })),
      ...(approvals ? [item(['hooks', 'PreToolUse'], gate)] : []),
    ];
  },
  nextSteps: () => ['Restart Claude Code, so that it finds the `ask` tool.'],
  hookSettings: (machine) => [
    '.claude/settings.json',
    '.claude/settings.local.json',
    join(folderOf(machine), 'settings.json'),
  ],
  // After 120 s a call moves to the background, and its result is marked as not coming from the user.
  mcp: { client: /^claude-code$/, waitSeconds: 100, sessionId: (env) => env.CLAUDE_CODE_SESSION_ID },
};
