import assert from 'node:assert/strict';
import { join } from 'node:path';
import { installAgent, needsAgent } from '../rig/agents/agent';
import { needs } from '../rig/programs';
import { createSandbox } from '../rig/sandbox';

const PROMPTS = [
  { id: 'claude-code', dialog: 'Do you want to proceed?', input: {} },
  {
    id: 'codex',
    dialog: 'Would you like to run',
    input: { sandbox_permissions: 'require_escalated', justification: 'Why' },
  },
] as const;

for (const { id, dialog, input } of PROMPTS) {
  describe(`the scripted model, with ${id} in a terminal`, () => {
    needsAgent(id);
    needs('tmux');

    it('runs a command once the native dialog is answered', async () => {
      const sandbox = await createSandbox();
      const agent = await installAgent(sandbox, id);
      const terminal = await agent.openTerminal();
      agent.model.play([
        { shell: 'touch made; echo sum-$((20 + 22))', input },
        (result) => ({ text: `I saw ${/sum-\d+/.exec(result)?.[0]}` }),
      ]);
      await terminal.submit('Do the task');
      await terminal.answerDialog(dialog, 'Enter');
      await terminal.waitFor('I saw sum-42');
      assert.ok(sandbox.exists(join(sandbox.project, 'made')));
    });
  });
}
