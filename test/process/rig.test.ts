import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { isAlive } from '../rig/process-table';
import { CONFIG, createSandbox, type Sandbox } from '../rig/sandbox';

describe('the test sandbox', () => {
  it('passes on nothing of the outer environment', async () => {
    const sandbox = await createSandbox({ home: 'awkward' });
    const { stdout } = await sandbox.run('node', ['-p', 'JSON.stringify(process.env)']);
    assert.deepEqual(JSON.parse(stdout), sandbox.env);
    assert.equal((await sandbox.run('git', ['branch', '--show-current'])).stdout, 'main\n');
  });

  it('starts nothing that would use the public server', async () => {
    const sandbox = await createSandbox({ config: false });
    assert.throws(() => sandbox.spawn('true', ['setup', '--yes']), /default server/);
    assert.throws(() => sandbox.writeConfig({ NTFY_SERVER: 'https://ntfy.invalid' }), /loopback/);
    sandbox.write(CONFIG, 'NTFY_TOPIC="topic"\n');
    assert.throws(() => sandbox.spawn('true'), /default server/);
  });

  describe('clean-up', () => {
    let sandbox: Sandbox;
    let hub: number;

    describe('while its suite runs', () => {
      before(async () => {
        sandbox = await createSandbox();
        const detach = `const child = child_process.spawn('sleep', ['600'], { detached: true, stdio: 'ignore', cwd: '/' });
          child.unref(); child.pid`;
        hub = Number((await sandbox.run('node', ['-p', detach])).stdout);
      });

      it('finds the hub by its newest claim', () => {
        sandbox.write('.taskbell/hub/host/claims/9', { pid: process.pid });
        sandbox.write('.taskbell/hub/host/claims/10', { pid: hub });
        assert.equal(sandbox.hubPid(), hub);
      });
    });

    describe('afterwards', () => {
      it('has ended the detached hub and removed the folder', () => {
        assert.deepEqual([isAlive(hub), existsSync(sandbox.root)], [false, false]);
      });
    });
  });
});
