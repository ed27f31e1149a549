import { join } from 'node:path';
import { TOOLS } from '../../../scripts/programs.mjs';
import type { Recipe } from './recipe';

export const copilot: Recipe = {
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run a command' } }),
  mcp: (name) => ({ tool: `taskbell-${name}` }),
  seed(sandbox, modelUrl) {
    sandbox.write('.copilot/config.json', { trustedFolders: [sandbox.project] });
    return {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_MODEL: 'fake',
      // The program unpacks itself there, which is slow enough to do only once.
      XDG_CACHE_HOME: join(TOOLS, 'cache'),
    };
  },
  headless: (prompt) => ['-p', prompt],
  permissions: { allow: ['--allow-tool=shell'], ask: [] },
  terminal: { args: [], ready: /\/ commands/ },
};
