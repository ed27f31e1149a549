import { join } from 'node:path';
import type { Machine } from '../machine';
import type { Adapter } from './adapter';
import { appData, MCP_TOOLS, mcpServer, xdgConfig } from './entries';

/** MCP only: it has no hooks. */
export const nanocoder: Adapter = {
  id: 'nanocoder',
  name: 'Nanocoder',
  detect: (machine, probe) => probe.exists(folderOf(machine)) || probe.isOnPath('nanocoder'),
  entries: (setup) => [
    mcpServer(setup, join(folderOf(setup.machine), '.mcp.json'), { transport: 'stdio', alwaysAllow: MCP_TOOLS }),
  ],
  nextSteps: () => ['Restart Nanocoder, so that it finds the `ask` tool.'],
  strictJson: { takesBom: false },
  hookSettings: () => [],
  // A call dies at 60 s, whatever its entry says.
  mcp: { client: /^nanocoder/, waitSeconds: 50 },
};

function folderOf(machine: Machine): string {
  const { env, home, platform } = machine;
  if (env.NANOCODER_CONFIG_DIR) return env.NANOCODER_CONFIG_DIR;
  if (platform === 'darwin') return join(home, 'Library', 'Preferences', 'nanocoder');
  return join(platform === 'win32' ? appData(machine) : xdgConfig(machine), 'nanocoder');
}
