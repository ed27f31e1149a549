import assert from 'node:assert/strict';
import { hostname } from 'node:os';
import { ADAPTERS } from '../../core/agents/registry';
import { fixture, HOOK_LOG } from '../rig/hook-calls';
import { LAUNCHER, setUpSandbox } from '../rig/installed';
import { startNtfy } from '../rig/ntfy';
import { needs } from '../rig/programs';
import { createSandbox } from '../rig/sandbox';

describe('taskbell doctor', () => {
  needs('ntfy');

  it("runs every agent's entries, sends nothing and gives nothing away", async () => {
    const ntfy = await startNtfy({ protected: true });
    const sandbox = await createSandbox({ config: ntfy.config, home: 'awkward' });
    await sandbox.taskbell(['setup', '--yes', '--approvals', '--agents', ADAPTERS.map(({ id }) => id).join(',')]);
    const { code, stdout } = await sandbox.taskbell(['doctor'], { env: { PHONE_DELAY: '5' } });
    assert.equal(code, 0, stdout);
    for (const { name, hooks } of ADAPTERS) {
      const line = stdout.split('\n').find((text) => text.startsWith(`  ok    ${name}: ran`));
      for (const part of hooks ? ['MCP server', 'event hook', 'gate'] : ['MCP server'])
        assert.ok(line?.includes(part), `${name} ${part}`);
    }
    assert.match(stdout, /ok {4}‹your server› answers/);
    assert.match(stdout, /APPROVALS is on, from the config file/);
    assert.match(stdout, /PHONE_DELAY is 5, from the environment/);
    assert.match(stdout, /Run: ~\/\.taskbell\/bin\/taskbell test-ask/);
    for (const secret of [ntfy.topic, ntfy.config.NTFY_TOKEN!, '127.0.0.1', 'Neil', hostname()])
      assert.ok(!stdout.includes(secret), secret);
    assert.deepEqual(await ntfy.events(), []);
    assert.equal(sandbox.exists(HOOK_LOG), false);

    sandbox.writeConfig({ NTFY_TOKEN: 'tk_wrongwrongwrongwrongwrongwron' });
    await sandbox.taskbell(['uninstall', '--yes']);
    const refused = await sandbox.taskbell(['doctor']);
    assert.equal(refused.code, 1);
    assert.match(refused.stdout, /Phone\n {2}FAIL .*NTFY_TOKEN/);
    assert.doesNotMatch(refused.stdout, /tk_wrong/);
  });

  it('says when an agent was last heard from, and why a call raised no ping', async () => {
    const sandbox = await setUpSandbox(['--agents', 'claude-code,codex']);
    const input = JSON.stringify(fixture('claude-code/Stop', { hook_event_name: 'PreCompact' }));
    await sandbox.run(sandbox.path(LAUNCHER), ['hook', 'claude-code', 'event'], { input });
    const { stdout } = await sandbox.taskbell(['doctor']);
    assert.match(stdout, /Claude Code: last heard from \d+ s ago/);
    assert.match(stdout, /Codex.*: not heard from yet\.\n +→ .*trust/);
    assert.match(stdout, /ago, Claude Code, PreCompact: TaskBell has no use for this event/);
  });

  it('names each broken link and its fix', async () => {
    const sandbox = await setUpSandbox(['--agents', 'claude-code']);
    sandbox.writeConfig({ APPROVALS: 1, GATE_TIMEOUT: 'soon', PHONE_DELAI: 1, tk_pasted1secret: '' });
    sandbox.write('.config/taskbell/rules', 'permit ls\n');
    sandbox.write(`${sandbox.project}/.claude/settings.local.json`, { disableAllHooks: true });
    sandbox.write('.taskbell/runtime/mcp.cjs', 'throw new Error("damaged")');
    const { code, stdout } = await sandbox.taskbell(['doctor']);
    assert.equal(code, 1);
    assert.match(
      stdout,
      /FAIL .*settings\.json does not have the right entries for approvals on\.\n.*setup --agents claude-code/,
    );
    assert.match(stdout, /FAIL .*the MCP server does not run: Error: damaged/);
    assert.match(stdout, /FAIL {2}GATE_TIMEOUT in ~\/\.config\/taskbell\/config must be/);
    assert.match(stdout, /WARN {2}PHONE_DELAI is not a setting/);
    assert.match(stdout, /WARN .*"disableAllHooks" out of this project's \.claude\/settings\.local\.json/);
    assert.doesNotMatch(stdout, /pasted/i);
    assert.match(stdout, /FAIL .*rules, line 1/);
  });

  it('asks for set-up where there is none, and creates nothing', async () => {
    const sandbox = await createSandbox({ config: false });
    const { code, stdout } = await sandbox.taskbell(['doctor', '--json']);
    assert.equal(code, 1);
    assert.equal(JSON.parse(stdout)[0].findings[1].text, 'TaskBell is not set up.');
    assert.equal(sandbox.exists('.taskbell'), false);
  });
});
