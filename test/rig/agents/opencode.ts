import type { Recipe } from './recipe';

export const opencode: Recipe = {
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run a command' } }),
  mcp: (name) => ({ tool: `taskbell_${name}` }),
  seed(sandbox, modelUrl) {
    const options = { baseURL: `${modelUrl}/v1`, apiKey: 'dummy' };
    sandbox.write('.config/opencode/opencode.json', {
      model: 'fake/fake',
      provider: { fake: { npm: '@ai-sdk/openai-compatible', options, models: { fake: {} } } },
    });
    return {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      npm_config_offline: 'true',
    };
  },
  headless: (prompt) => ['run', prompt],
  permissions: { allow: [], ask: [] },
};
