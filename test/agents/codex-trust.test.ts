import assert from 'node:assert/strict';
import { installAgent, needsAgent } from '../rig/agents/agent';
import { setUp } from '../rig/installed';
import { needs } from '../rig/programs';
import { createSandbox } from '../rig/sandbox';
import { openTerminal } from '../rig/tmux';
import { until } from '../rig/until';

describe('taskbell doctor, with the real codex', () => {
  needsAgent('codex');
  needs('tmux');

  it('names the hooks that Codex skips, until the user has trusted them', async () => {
    const sandbox = await createSandbox({ config: false, home: 'awkward' });
    const agent = await installAgent(sandbox, 'codex');
    const report = async () => (await sandbox.taskbell(['doctor'], { env: agent.env })).stdout;
    await setUp(sandbox, '--agents', 'codex');
    assert.match(await report(), /FAIL {2}Codex: skips the event hook: not trusted.*\n.*Hooks need review/);

    const terminal = await openTerminal(sandbox, [...agent.command, '--no-daemon'], { env: agent.env });
    await terminal.answerDialog(/Hooks need review[^]*› 1\./, '2');
    await terminal.press('Enter');
    await until('the trust to be saved', () => sandbox.read('.codex/config.toml').includes('trusted_hash'));
    assert.match(await report(), /ok {4}Codex: trusts every hook/);

    await setUp(sandbox, '--approvals');
    assert.match(await report(), /FAIL {2}Codex: skips the gate.*: not trusted/);
    await setUp(sandbox, '--no-approvals');
    assert.match(await report(), /ok {4}Codex: trusts every hook/);
  });
});
