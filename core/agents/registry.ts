import type { Machine } from '../machine';
import type { Adapter } from './adapter';
import { claudeCode } from './claude-code';
import type { Hooks } from './hooks';

export const ADAPTERS: readonly Adapter[] = [claudeCode];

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
