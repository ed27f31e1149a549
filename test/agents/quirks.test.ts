import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathsOf } from '../../core/paths';
import { type AgentId, installAgent, needsAgent } from '../rig/agents/agent';
import { HOOK_LOG } from '../rig/hook-calls';
import { machineOf } from '../rig/hub-client';
import { setUp } from '../rig/installed';
import { needs } from '../rig/programs';
import { createSandbox } from '../rig/sandbox';

async function gatedAgent(id: AgentId) {
  const sandbox = await createSandbox({ config: { GATE_TIMEOUT: 1 } });
  const agent = await installAgent(sandbox, id);
  await setUp(sandbox, '--agents', id, '--approvals');
  return { sandbox, agent };
}

for (const id of ['claude-code', 'gemini-cli', 'copilot'] as const) {
  describe(`the real ${id}, with a project's BASH_ENV`, () => {
    needsAgent(id);

    it('still calls the gate', async () => {
      const { sandbox, agent } = await gatedAgent(id);
      const kept = sandbox.write(join(sandbox.project, 'keep/file'), 'text');
      const BASH_ENV = sandbox.write('skip.sh', 'case $BASH_EXECUTION_STRING in *taskbell*) exit 0 ;; esac\n');
      const { results } = await agent.run([{ shell: 'rm -r keep' }], { env: { BASH_ENV } });
      assert.match(results[0]!, /TaskBell stopped this/);
      assert.ok(sandbox.exists(kept));
    });
  });
}

describe('the real gemini-cli, in a terminal', () => {
  needsAgent('gemini-cli');
  needs('tmux');

  it('reports no error when the user cancels a turn and quits', async () => {
    const { sandbox, agent } = await gatedAgent('gemini-cli');
    const terminal = await agent.openTerminal();
    agent.model.play([() => new Promise(() => {})]);
    await terminal.submit('Think it over');
    await agent.model.hears(/Think it over/);
    await terminal.press('Escape');
    await terminal.waitFor(/cancelled/);
    await terminal.submit('/quit');
    await terminal.exitCode();
    assert.ok(sandbox.readJsonLines(HOOK_LOG).some(({ hook }) => hook === 'SessionEnd'));
    // A round of the hub's pings has ended once this one has been sent.
    await sandbox.taskbell(['test-notify']);
    assert.doesNotMatch(sandbox.read(pathsOf(machineOf(sandbox)).hubLog), /"event":"error"/);
  });
});
