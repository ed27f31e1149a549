import type { Machine } from '../machine';
import type { Adapter } from './adapter';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { geminiCli } from './gemini-cli';
import type { Hooks } from './hooks';
import { nanocoder } from './nanocoder';
import { opencode } from './opencode';
import { windsurf } from './windsurf';

export const ADAPTERS: readonly Adapter[] = [
  claudeCode,
  codex,
  cursor,
  windsurf,
  geminiCli,
  copilot,
  opencode,
  nanocoder,
];

export function adapterById(id: string): Adapter | undefined {
  return ADAPTERS.find((adapter) => adapter.id === id);
}

export type HookedAdapter = Adapter & { hooks: Hooks };

export function hasHooks(adapter: Adapter): adapter is HookedAdapter {
  return adapter.hooks !== undefined;
}

export function hookedAdapter(id: string): HookedAdapter | undefined {
  return ADAPTERS.filter(hasHooks).find((adapter) => adapter.id === id);
}

export function adapterByMcpClient(clientName: string): Adapter | undefined {
  return ADAPTERS.find((adapter) => adapter.mcp.client.test(clientName));
}

export function hookSettingsPaths(machine: Machine): string[] {
  return ADAPTERS.flatMap((adapter) => adapter.hookSettings(machine));
}
