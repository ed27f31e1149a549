import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { readClaim } from '../../core/hub/claims';
import { hostHub } from '../../core/hub/hub';
import { HubLink } from '../../extension/hub-link';
import { onCleanup } from '../rig/cleanup';
import { machineOf } from '../rig/hub-client';
import { createSandbox, type Sandbox } from '../rig/sandbox';
import { until } from '../rig/until';

/** An editor window's line to the hub, in this process. */
function openLink(sandbox: Sandbox) {
  const log: string[] = [];
  const machine = machineOf(sandbox);
  const link = new HubLink(
    machine,
    () => hostHub(machine, 'editor'),
    (line) => log.push(line),
  );
  onCleanup(() => link.dispose());
  link.start();
  const logs = (pattern: RegExp) =>
    until(`${pattern} in the log`, () => log.splice(0).some((line) => pattern.test(line)));
  return { link, logs };
}

describe("an editor window's hub", () => {
  it('passes to the next window when its own closes', async () => {
    const sandbox = await createSandbox();
    const first = openLink(sandbox);
    await first.logs(/in this window/);
    const second = openLink(sandbox);
    await second.logs(/in another process/);
    first.link.dispose();
    await second.logs(/in this window/);
  });

  it('stays away after a purge from the terminal, and comes back with the next use', async () => {
    const sandbox = await createSandbox();
    const { link, logs } = openLink(sandbox);
    await logs(/in this window/);
    assert.equal((await sandbox.taskbell(['uninstall', '--purge', '--yes'])).code, 0);
    await logs(/was removed/);
    link.tell('snooze', { until: 0 });
    assert.deepEqual(
      [sandbox.exists('.taskbell'), sandbox.exists('.config/taskbell'), link.trouble],
      [false, false, undefined],
    );

    sandbox.spawnTaskbell(['ask', 'Back again?']);
    await until('the question', () => link.snapshot.open.length === 1);
  });

  it('comes back after a purge when the user runs a command in the window', async () => {
    const sandbox = await createSandbox();
    const { link, logs } = openLink(sandbox);
    await logs(/in this window/);
    await sandbox.taskbell(['uninstall', '--purge', '--yes']);
    // At once, before the window has noticed that the files are gone.
    await link.call('snooze', { until: 0 });
    assert.equal(readClaim(link.paths)?.host, 'editor');
  });

  it('says why it cannot start, and recovers when the cause is gone', async () => {
    const sandbox = await createSandbox();
    sandbox.write('.taskbell', 'a file in the way');
    const { link, logs } = openLink(sandbox);
    assert.match(await until('the trouble', () => link.trouble), /\.taskbell/);
    rmSync(sandbox.path('.taskbell'));
    await logs(/in this window/);
    assert.equal(link.trouble, undefined);
  });
});
