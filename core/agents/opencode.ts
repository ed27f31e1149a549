import { join } from 'node:path';
import type { Machine } from '../machine';
import type { Adapter } from './adapter';
import { MCP_TIMEOUT_SECONDS, xdgConfig } from './entries';

/** MCP only: it has no command hooks, and its plugin interface changes between releases. */
export const opencode: Adapter = {
  id: 'opencode',
  name: 'OpenCode',
  detect: (machine, probe) => probe.exists(folderOf(machine)) || probe.isOnPath('opencode'),
  entries({ machine, probe, launcher }) {
    const { command, args } = launcher.exec(['mcp']);
    const [plain, commented] = [join(folderOf(machine), 'opencode.json'), join(folderOf(machine), 'opencode.jsonc')];
    return [
      {
        kind: 'json-key',
        file: probe.exists(commented) && !probe.exists(plain) ? commented : plain,
        path: ['mcp', 'taskbell'],
        value: { type: 'local', command: [command, ...args], timeout: MCP_TIMEOUT_SECONDS * 1000 },
      },
    ];
  },
  nextSteps: () => ['Restart OpenCode, so that it finds the `ask` tool.'],
  hookSettings: () => [],
  // Progress resets its limit.
  mcp: { client: /^opencode/, waitSeconds: 540 },
};

const folderOf = (machine: Machine): string => join(xdgConfig(machine), 'opencode');
