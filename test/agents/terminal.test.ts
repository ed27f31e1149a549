import assert from 'node:assert/strict';
import { join } from 'node:path';
import { needsAgent } from '../rig/agents/agent';
import { APPROVALS_LOG } from '../rig/hook-calls';
import { needs } from '../rig/programs';
import { until } from '../rig/until';
import { setUpAgent } from './set-up';

describe('the real claude-code in a terminal', function () {
  this.timeout(150_000);
  needsAgent('claude-code');
  needs('ntfy', 'tmux');

  it('says where to answer, is not asked twice, and pings for a prompt of its own', async () => {
    const { sandbox, agent, card } = await setUpAgent('claude-code');
    const drop = join(sandbox.project, 'drop');
    sandbox.write(join(drop, 'file'), 'text');
    const terminal = await agent.openTerminal();
    agent.model.play([{ shell: 'rm -r drop' }, { shell: 'touch made' }]);
    await terminal.submit('Do the task');
    await terminal.waitFor('TaskBell: if this waits');
    await (await card('rm -r drop', 'Approve')).tap('Approve');
    await card('needs your permission');
    assert.ok(!sandbox.exists(drop));
    assert.ok(!sandbox.exists(join(sandbox.project, 'made')), "an ordinary command is left to the agent's own prompt");
  });
});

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
