import { existsSync } from 'node:fs';
import type * as vscode from 'vscode';
import { messageOf } from '../core/errors';
import { layoutOf } from '../core/install/layout';
import type { RuntimeSource } from '../core/install/runtime';
import type { Machine } from '../core/machine';
import type { Services } from './services';

export function isSetUp(machine: Machine): boolean {
  return existsSync(layoutOf(machine).runtimeRecord);
}

export function runtimeSource(context: vscode.ExtensionContext): RuntimeSource {
  return { bundles: context.asAbsolutePath('dist'), inEditor: true };
}

/** Keeps the scripts that agents call as new as this extension. It installs nothing and changes no agent's config. */
export async function refreshInstalledRuntime({ context, link: { machine }, log }: Services): Promise<void> {
  if (!isSetUp(machine)) return;
  try {
    const { refreshRuntime } = await import('../core/install/runtime');
    log.info(`The installed runtime is ${refreshRuntime(machine, runtimeSource(context))}.`);
  } catch (error) {
    log.error(`The installed runtime could not be refreshed: ${messageOf(error)}`);
  }
}
