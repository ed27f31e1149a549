import type { Machine } from '../machine';
import type { Adapter } from './adapter';
import { claudeCode } from './claude-code';

export const ADAPTERS: readonly Adapter[] = [claudeCode];

export function adapterById(id: string): Adapter | undefined {
  return ADAPTERS.find((adapter) => adapter.id === id);
}

export function adapterByMcpClient(clientName: string): Adapter | undefined {
  return ADAPTERS.find((adapter) => adapter.mcp.client.test(clientName));
}

export function hookSettingsPaths(machine: Machine): string[] {
  return ADAPTERS.flatMap((adapter) => adapter.hookSettings(machine));
}
