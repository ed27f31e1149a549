import type { Recipe } from './recipe';

const KEY = 'dummy-key-for-the-scripted-model';
const MANUAL = ['--permission-mode', 'manual'];

export const claudeCode: Recipe = {
  shell: (command) => ({ tool: 'Bash', input: { command } }),
  mcp: (name) => ({ tool: `mcp__taskbell__${name}` }),
  seed(sandbox, modelUrl) {
    sandbox.write('.claude/settings.json', {});
    sandbox.write('.claude.json', {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
      projects: { [sandbox.project]: { hasTrustDialogAccepted: true } },
    });
    return {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: KEY,
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
    };
  },
  headless: (prompt) => ['-p', prompt],
  permissions: { allow: [...MANUAL, '--allowedTools=Bash'], ask: MANUAL },
  terminal: { args: [], ready: /^❯/m },
};
