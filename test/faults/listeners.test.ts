// In an editor's process an uncaught exception is only logged, so the hub must go on working after one.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Rounds } from '../../core/attention/rounds';
import { FakeClock, ORIGIN } from '../rig/fake-hub';
import { createSandbox, ROOT } from '../rig/sandbox';

describe('an exception', () => {
  it('in one listener is reported, and costs no other its call', async () => {
    const sandbox = await createSandbox();
    const script = `
      const { Listeners } = require(${JSON.stringify(join(ROOT, 'core/listeners.ts'))});
      process.on('uncaughtException', ({ message }) => console.log(message));
      const closed = new Listeners();
      closed.add(() => { throw new Error('reported'); });
      closed.add(() => console.log('told'));
      closed.emit();
      console.log('went on');`;
    const { stdout } = await sandbox.run(process.execPath, ['-r', require.resolve('tsx/cjs'), '-e', script]);
    assert.equal(stdout, 'told\nwent on\nreported\n');
  });

  it('in one round of escalation ends neither that round nor the later ones', async () => {
    const seen: string[] = [];
    const lookout = Object.assign(Object.create(null), { look: async () => ({}) });
    const alerts = (review: () => void) => ({ watched: () => [ORIGIN], review });
    const rounds = new Rounds({ clock: new FakeClock(), log: () => seen.push('logged') }, lookout, [
      alerts(() => assert.fail()),
      alerts(() => seen.push('reviewed')),
    ]);
    await rounds.soon();
    await rounds.soon();
    assert.deepEqual(seen, ['logged', 'reviewed', 'logged', 'reviewed']);
  });
});
