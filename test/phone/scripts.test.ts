import assert from 'node:assert/strict';
import { sitAtDesk } from '../rig/hub-client';
import { startNtfy } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { needs } from '../rig/programs';
import { createSandbox, type Sandbox } from '../rig/sandbox';

describe('pings from scripts', () => {
  needs('ntfy');
  let ntfy: Awaited<ReturnType<typeof startNtfy>>;
  let sandbox: Sandbox;
  const pushed = async () => (await ntfy.events()).map(({ title, message }) => `${title} | ${message}`);

  beforeEach(async () => {
    ntfy = await startNtfy();
    sandbox = await createSandbox({ config: ntfy.config });
  });

  it("`run` keeps the command's input, output, options and exit code", async () => {
    const failed = await sandbox.taskbell(['run', '--', 'sh', '-c', 'cat; echo err >&2; exit 3'], { input: 'in' });
    assert.deepEqual(failed, { stdout: 'in', stderr: 'err\n', code: 3, signal: null });
    const passed = await sandbox.taskbell(['run', 'printf', '%s|', '--help', '$HOME', '--', '']);
    assert.deepEqual(passed, { stdout: '--help|$HOME|--||', stderr: '', code: 0, signal: null });
    const [first, second] = await pushed();
    assert.match(first!, /shop \(main\): Command failed with exit code 3 after \d+ s \| sh -c cat/);
    assert.match(second!, /shop \(main\): Command finished in \d+ s \| printf/);
  });

  it('`run` passes signals on and dies as the command did, with no ping for an interrupt', async () => {
    for (const signal of ['SIGINT', 'SIGTERM'] as const) {
      const child = sandbox.spawnTaskbell(['run', '--', 'sh', '-c', 'echo ready; exec sleep 600']);
      await child.waitFor('ready');
      child.kill(signal);
      assert.equal((await child.done).signal, signal);
    }
    assert.deepEqual(
      (await pushed()).map((text) => /SIG\w+/.exec(text)?.[0]),
      ['SIGTERM'],
    );
  });

  it('`run` exits as a shell does for a command that cannot start', async () => {
    const missing = await sandbox.taskbell(['run', '--', 'no-such-program']);
    assert.deepEqual([missing.code, /no-such-program was not found/.test(missing.stderr)], [127, true]);
    assert.equal((await sandbox.taskbell(['run', '--', sandbox.write('plain', '')])).code, 126);
    assert.equal((await sandbox.taskbell(['run', '--', ''])).code, 2);
  });

  it('a failed push fails `notify`, but does not change the exit code of `run`', async () => {
    const env = { NTFY_SERVER: sandbox.deadServer };
    const notified = await sandbox.taskbell(['notify', 'Lost'], { env });
    assert.deepEqual([notified.code, notified.stderr.startsWith('taskbell: phone: ')], [1, true]);
    const ran = await sandbox.taskbell(['run', '--', 'true'], { env });
    assert.deepEqual([ran.code, ran.stderr.startsWith('taskbell: phone: ')], [0, true]);
  });

  it('`snooze` quiets pings across hubs, and never a question', async () => {
    const phone = await startPhone(ntfy, 'android');
    assert.match((await sandbox.taskbell(['snooze', '1h30m'])).stdout, /quiet for 1 h 30 min/);
    await sandbox.killHub();
    const desk = sitAtDesk(sandbox);
    await desk.sees('the snooze', ({ snoozedUntil }) => snoozedUntil);
    assert.equal((await sandbox.taskbell(['notify', 'Quiet'])).code, 0);
    sandbox.spawnTaskbell(['ask', 'Ship it?', '--options', 'Yes,No']);
    await phone.nextCard(/Ship it/);
    await sandbox.taskbell(['snooze', 'off']);
    await desk.sees('no snooze', ({ snoozedUntil }) => !snoozedUntil);
    await sandbox.taskbell(['notify', 'Loud']);
    assert.deepEqual((await pushed()).join().match(/Quiet|Loud/g), ['Loud']);
    assert.equal((await sandbox.taskbell(['snooze', 'soon'])).code, 2);
  });
});
