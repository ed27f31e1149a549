import assert from 'node:assert/strict';
import { join } from 'node:path';
import { needsAgent } from '../rig/agents/agent';
import { APPROVALS_LOG } from '../rig/hook-calls';
import { needs } from '../rig/programs';
import { until } from '../rig/until';
import { setUpAgent } from './set-up';

const OWN_PROMPTS = [
  { id: 'claude-code', prompt: 'touch made' },
  { id: 'copilot', prompt: 'Run command: touch made' },
] as const;

for (const { id, prompt } of OWN_PROMPTS) {
  describe(`the real ${id} in a terminal`, function () {
    this.timeout(150_000);
    needsAgent(id);
    needs('ntfy', 'tmux');

    it('is not asked twice, and tells the phone of a prompt of its own', async () => {
      const { sandbox, agent, card } = await setUpAgent(id);
      const drop = join(sandbox.project, 'drop');
      sandbox.write(join(drop, 'file'), 'text');
      const terminal = await agent.openTerminal();
      agent.model.play([{ shell: 'rm -r drop' }, { shell: 'touch made' }]);
      await terminal.submit('Do the task');
      await (await card('rm -r drop', 'Approve')).tap('Approve');
      await card(prompt);
      assert.ok(!sandbox.exists(drop));
      assert.ok(
        !sandbox.exists(join(sandbox.project, 'made')),
        "an ordinary command is left to the agent's own prompt",
      );
    });
  });
}

describe('the real codex in a terminal', function () {
  this.timeout(150_000);
  needsAgent('codex');
  needs('ntfy', 'tmux');

  it('says where to answer, withdraws on Esc, and pings for an error and for a prompt of its own', async () => {
    const { sandbox, agent, card } = await setUpAgent('codex');
    const terminal = await agent.openTerminal();
    agent.model.play([{ shell: 'rm -r keep' }]);
    await terminal.submit('Do the task');
    await card('rm -r keep', 'Approve');
    await terminal.waitFor('TaskBell: if this waits');
    await terminal.press('Escape');
    await until('the withdrawal', () => sandbox.readJsonLines(APPROVALS_LOG)[0]?.outcome === 'withdrawn');

    await terminal.waitFor(/interrupted/i);
    agent.model.play([{ error: 400 }]);
    await terminal.submit('Try again');
    await card('Scripted failure');

    agent.model.play([
      { shell: 'touch made', input: { sandbox_permissions: 'require_escalated', justification: 'Why' } },
    ]);
    await terminal.submit('Once more');
    await card('Needs your permission to run: touch made');
    assert.equal(sandbox.readJsonLines(APPROVALS_LOG).length, 1);
  });
});

describe('the real gemini-cli in a terminal', function () {
  this.timeout(150_000);
  needsAgent('gemini-cli');
  needs('ntfy', 'tmux');

  it('pings for an error, says where to answer, and pings for the prompt that follows an approval', async () => {
    const { agent, card } = await setUpAgent('gemini-cli');
    const terminal = await agent.openTerminal();
    agent.model.play([{ error: 400 }]);
    await terminal.submit('Do the task');
    await card('no response');
    await terminal.waitFor('API Error');

    agent.model.play([{ shell: 'rm -r drop' }]);
    await terminal.submit('Try again');
    await terminal.waitFor('TaskBell: if this waits');
    await (await card('rm -r drop', 'Approve')).tap('Approve');
    await card('Needs your permission to run: rm -r drop');
  });
});
