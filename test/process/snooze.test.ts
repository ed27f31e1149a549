import assert from 'node:assert/strict';
import { createSandbox } from '../rig/sandbox';

describe('taskbell snooze', () => {
  it('shows in the inbox for as long as it lasts', async () => {
    const sandbox = await createSandbox();
    await sandbox.taskbell(['snooze', '2h']);
    assert.match((await sandbox.taskbell(['inbox'])).stdout, /Pings are snoozed for another (2 h|1 h 59 min)\./);
    await sandbox.taskbell(['snooze', 'off']);
    assert.doesNotMatch((await sandbox.taskbell(['inbox'])).stdout, /snoozed/);
  });
});
