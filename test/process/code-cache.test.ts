import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { SELF_CHECK } from '../../core/agents/self-check';
import { beforeCommand, HOOK } from '../rig/hook-calls';
import { createSandbox } from '../rig/sandbox';

describe("the hook's bundle", () => {
  it('is ASCII, since one other character doubles the time to load it', () => {
    assert.deepEqual(readFileSync(HOOK, 'utf8').match(/.{0,20}[^\0-\x7f]/g), null);
  });

  it('is cached by an ordinary command, and not by a call that compiles little of it', async () => {
    const sandbox = await createSandbox();
    await sandbox.taskbell(['setup', '--yes', '--agents', 'claude-code', '--approvals', '--ntfy', 'off']);
    const cachesAfter = async (payload: object) => {
      const input = JSON.stringify(payload);
      const { code } = await sandbox.run(sandbox.path('.taskbell/bin/taskbell'), ['hook', 'claude-code', 'gate'], {
        input,
      });
      assert.equal(code, 0);
      return readdirSync(sandbox.path('.taskbell/runtime'), { recursive: true }).filter((file) =>
        /gate-/.test(String(file)),
      ).length;
    };
    assert.equal(await cachesAfter(SELF_CHECK), 0);
    assert.equal(await cachesAfter(beforeCommand(sandbox, 'ls')), 1);
  });
});
