// The hub as a process of its own, for when no editor hosts it. The extension takes `hostHub` from this bundle too.
import { writeSync } from 'node:fs';
import { messageOf } from '../core/errors';
import { hostHub } from '../core/hub/hub';
import { thisMachine } from '../core/machine';
import { pathsOf } from '../core/paths';

export { hostHub };

async function main(): Promise<void> {
  const hub = await hostHub(thisMachine(), 'detached');
  tellStarter('');
  if (!hub) return;
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => hub.stop(`it got ${signal}`));
  process.on('uncaughtException', (error) => {
    process.exitCode = 1;
    hub.stop(`it crashed: ${error.stack ?? error.message}`);
  });
  await hub.stopped;
  process.exit();
}

function tellStarter(problem: string): void {
  try {
    writeSync(1, `${problem}\n`);
  } catch {
    // The starter has gone, and others may need this hub.
  }
}

function giveUp(error: unknown): void {
  const folder = pathsOf(thisMachine()).hub;
  tellStarter(`The hub cannot start (${messageOf(error)}). Check that ${folder} is writable and the disk has space.`);
  process.exit(1);
}

if (require.main === module) main().catch(giveUp);
