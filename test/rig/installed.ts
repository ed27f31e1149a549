import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import assert from 'node:assert/strict';
import { surveyAgents } from '../../core/install/agents';
import type { Machine } from '../../core/machine';
import { createSandbox, ROOT, type Sandbox, type SandboxOptions } from './sandbox';

export const LAUNCHER = '.taskbell/bin/taskbell';
export const FROM_CLI = { bundles: `${ROOT}/dist`, inEditor: false };

/** Runs set-up for the desk alone, and expects it to succeed. */
export async function setUp(sandbox: Sandbox, ...flags: string[]): Promise<string> {
  const { code, stdout, stderr } = await sandbox.taskbell(['setup', '--yes', '--ntfy', 'off', ...flags]);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

/** An empty home in which set-up has run. */
export async function setUpSandbox(flags: string[], options?: SandboxOptions): Promise<Sandbox> {
  const sandbox = await createSandbox({ config: false, ...options });
  await setUp(sandbox, ...flags);
  return sandbox;
}

export function registeredIn(machine: Machine): string[] {
  return surveyAgents(machine).flatMap(({ id, registered }) => (registered ? id : []));
}

/** Every path in the home folder, with its mode and its content or target. */
export function homeContents({ home }: Sandbox): Record<string, string> {
  const describe = (path: string) => {
    const stats = lstatSync(path);
    const content = stats.isSymbolicLink()
      ? `-> ${readlinkSync(path)}`
      : stats.isFile()
        ? readFileSync(path, 'latin1')
        : '';
    return `${stats.mode.toString(8)} ${content}`;
  };
  return Object.fromEntries(
    readdirSync(home, { recursive: true }).map((name) => [name, describe(join(home, String(name)))]),
  );
}
