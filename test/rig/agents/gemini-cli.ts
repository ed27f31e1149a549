import type { Recipe } from './recipe';

export const geminiCli: Recipe = {
  needsNode22: true,
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  mcp: (name) => ({ tool: `mcp_taskbell_${name}` }),
  seed(sandbox, modelUrl) {
    sandbox.write('.gemini/settings.json', {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    });
    return {
      GEMINI_API_KEY: 'dummy',
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
    };
  },
  headless: (prompt) => ['-m', 'gemini-2.5-flash', '-p', prompt],
  permissions: { allow: ['--yolo'], ask: [] },
  terminal: { args: ['-m', 'gemini-2.5-flash'], ready: /Type your message/ },
};
