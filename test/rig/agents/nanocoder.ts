import type { Recipe } from './recipe';

const FOLDER = process.platform === 'darwin' ? 'Library/Preferences/nanocoder' : '.config/nanocoder';

export const nanocoder: Recipe = {
  needsNode22: true,
  shell: (command) => ({ tool: 'execute_bash', input: { command } }),
  mcp: (tool) => ({ tool }),
  seed(sandbox, modelUrl) {
    const provider = { name: 'fake', baseUrl: `${modelUrl}/v1`, apiKey: 'dummy', models: ['fake'] };
    sandbox.write(`${FOLDER}/agents.config.json`, { nanocoder: { providers: [provider] } });
    return {};
  },
  headless: (prompt) => ['--provider', 'fake', '--model', 'fake', '--trust-directory', '--plain', 'run', prompt],
  permissions: { allow: ['--mode', 'yolo'], ask: [] },
};
