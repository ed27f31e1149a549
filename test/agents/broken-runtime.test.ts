import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { installAgent, needsAgent } from '../rig/agents/agent';
import { setUp } from '../rig/installed';
import { createSandbox } from '../rig/sandbox';

for (const id of ['claude-code', 'codex', 'gemini-cli', 'copilot'] as const) {
  describe(`the real ${id}, once the runtime is damaged or gone`, () => {
    needsAgent(id);

    it('runs no command, learns which entry to remove, and ends its turn', async () => {
      const sandbox = await createSandbox({ config: false, home: 'awkward' });
      const agent = await installAgent(sandbox, id);
      await setUp(sandbox, '--agents', id, '--approvals');
      sandbox.write('.taskbell/runtime/hook.cjs', 'throw new Error("damaged")');
      const removeAndRetry = () => {
        rmSync(sandbox.path('.taskbell/runtime'), { recursive: true });
        return { shell: 'touch ran' };
      };
      const { code, results } = await agent.run([{ shell: 'touch ran' }, removeAndRetry, { text: 'Blocked.' }]);
      assert.equal(code, 0);
      assert.equal(sandbox.exists(join(sandbox.project, 'ran')), false);
      for (const at of [0, 1]) assert.match(results[at]!, new RegExp(`remove the entry with 'hook ${id} gate'`));
    });
  });
}
