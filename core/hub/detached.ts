import { join } from 'node:path';
import { type Machine, pickVariables } from '../machine';
import { pathsOf } from '../paths';
import { HubClient } from './client';

/** What a process needs in order to run at all. The rest, PATH included, may have been set by a repository. */
const INHERITED = ['ELECTRON_RUN_AS_NODE', 'SystemRoot'];

/** Each of V8's threads costs memory, and a hub has little work for them. An editor's own Node takes fewer flags. */
const FLAGS = process.versions.electron ? [] : ['--v8-pool-size=1'];

/** A client that starts the hub as a process of its own. Every bundle lies beside the hub's. */
export function detachedClient(machine: Machine, bundles: string = __dirname): HubClient {
  return new HubClient(pathsOf(machine), () => startDetachedHub(machine, join(bundles, 'load.cjs')));
}

async function startDetachedHub(machine: Machine, loader: string): Promise<void> {
  // Loaded only now: it costs milliseconds, and most calls find a hub running.
  const { spawn } = await import('node:child_process');
  const child = spawn(process.execPath, [...FLAGS, loader, 'hub'], {
    cwd: machine.home,
    env: { ...pickVariables(machine.env, INHERITED), HOME: machine.home, USERPROFILE: machine.home },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  // The hub writes once: an empty line when the election is settled, or why it cannot run.
  const report = await new Promise<string>((resolve, reject) => {
    child.once('error', reject);
    child.stdout.once('data', (data) => resolve(String(data).trim()));
    child.stdout.once('end', () => resolve(''));
  });
  child.stdout.destroy();
  child.unref();
  if (report) throw new Error(report);
}
