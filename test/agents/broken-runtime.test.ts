import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { installAgent, needsAgent } from '../rig/agents/agent';
import { setUp } from '../rig/installed';
import { createSandbox } from '../rig/sandbox';

for (const id of ['claude-code', 'codex', 'gemini-cli', 'copilot'] as const) {
  describe(`the real ${id}, once the runtime is gone`, () => {
    needsAgent(id);

    it('runs no command, learns which entry to remove, and ends its turn', async () => {
      const sandbox = await createSandbox({ config: false, home: 'awkward' });
      const agent = await installAgent(sandbox, id);
      await setUp(sandbox, '--agents', id, '--approvals');
      rmSync(sandbox.path('.taskbell/runtime'), { recursive: true });
      const { code, results } = await agent.run([{ shell: 'touch ran' }, { text: 'Blocked.' }]);
      assert.equal(code, 0);
      assert.equal(sandbox.exists(join(sandbox.project, 'ran')), false);
      assert.match(results[0]!, new RegExp(`remove the entry with 'hook ${id} gate'`));
    });
  });
}
