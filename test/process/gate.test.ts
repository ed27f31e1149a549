import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { SELF_CHECK, selfCheckReply } from '../../core/agents/self-check';
import type { Result } from '../rig/child';
import { APPROVALS_LOG, beforeCommand, fixture, HOOK, HOOK_LOG, startHook } from '../rig/hook-calls';
import { hubClient, sitAtDesk } from '../rig/hub-client';
import { LAUNCHER, setUp, setUpSandbox } from '../rig/installed';
import { createSandbox, type Sandbox } from '../rig/sandbox';
import { until } from '../rig/until';
import { TOKENS } from '../unit/secrets/samples';

const GATE = 'claude-code gate';
const RISKY = 'git reset --hard';
const RULES = '.config/taskbell/rules';

const gate = (sandbox: Sandbox, command: string, env?) =>
  startHook(sandbox, GATE, beforeCommand(sandbox, command), env);
const decisionOf = ({ stdout }: Result) => JSON.parse(stdout).hookSpecificOutput;
const outcomes = (sandbox: Sandbox) => sandbox.readJsonLines(APPROVALS_LOG).map(({ outcome }) => outcome);

function assertNoOpinion(result: Result) {
  assert.deepEqual(result, { stdout: '', stderr: '', code: 0, signal: null });
}

function assertDenied(result: Result, why: RegExp) {
  const { permissionDecision, permissionDecisionReason } = decisionOf(result);
  assert.equal(permissionDecision, 'deny');
  assert.match(permissionDecisionReason, why);
  assert.match(permissionDecisionReason, /do not try to get the same result another way/);
}

describe('the gate', () => {
  it('passes an ordinary command with no hub, socket or subprocess, and logs none of its text', async () => {
    const sandbox = await createSandbox();
    const spy = sandbox.write(
      'spy.cjs',
      `process.on('exit', () => require('fs').writeSync(2, process.moduleLoadList.join()))`,
    );
    const result = await gate(sandbox, 'echo private-words', { NODE_OPTIONS: `--require ${spy}` }).done;
    assert.deepEqual([result.stdout, result.code], ['', 0]);
    assert.match(result.stderr, /NativeModule fs,/);
    assert.doesNotMatch(result.stderr, /NativeModule (net|child_process|crypto|https?)\b/);
    assert.ok(!sandbox.exists('.taskbell') && !sandbox.exists(APPROVALS_LOG));
    assert.equal(sandbox.readJsonLines(HOOK_LOG)[0].detail, 'an ordinary command');
    assert.doesNotMatch(sandbox.read(HOOK_LOG), /private-words/);
  });

  it('allows what the user approves, and logs it with the secret masked', async () => {
    const sandbox = await createSandbox();
    const desk = sitAtDesk(sandbox);
    const command = `PGPASSWORD=hunter2hunter2 psql -c 'DROP TABLE users'`;
    const hook = gate(sandbox, command, { CLAUDE_PID: `${process.pid}` });
    const { id, body, origin } = await desk.request();
    assert.deepEqual(
      [body['command'], origin.agent, origin.project, origin.pid],
      [command, 'claude-code', 'shop', process.pid],
    );
    await desk.answer(id, { status: 'approved', scope: 'once' });
    assert.equal(decisionOf(await hook.done).permissionDecision, 'allow');
    const [line] = sandbox.readJsonLines(APPROVALS_LOG);
    assert.deepEqual(
      [line.agent, line.project, line.outcome, line.surface, line.reason],
      ['claude-code', 'shop', 'approved', 'editor', body['reason']],
    );
    assert.match(line.command, /^PGPASSWORD=.+ psql -c 'DROP TABLE users'$/);
    assert.doesNotMatch(sandbox.read(APPROVALS_LOG) + sandbox.read(HOOK_LOG), /hunter2/);
  });

  it("logs no vendor's token, also from the installed runtime", async () => {
    const sandbox = await setUpSandbox(['--agents', 'claude-code', '--approvals']);
    sandbox.write('.config/taskbell/rules', 'deny ship *\n');
    const input = JSON.stringify(beforeCommand(sandbox, `ship ${TOKENS.github}`));
    await sandbox.run(sandbox.path(LAUNCHER), ['hook', 'claude-code', 'gate'], { input });
    assert.equal(sandbox.readJsonLines(APPROVALS_LOG)[0].command, 'ship ‹masked›');
  });

  it('tells the model who denied and why', async () => {
    const sandbox = await createSandbox();
    const desk = sitAtDesk(sandbox);
    const hook = gate(sandbox, RISKY);
    await desk.answer((await desk.request()).id, { status: 'denied', reason: 'stash it first' });
    assertDenied(await hook.done, /uncommitted.*The user denied it in the editor, saying: "stash it first"/);
    assert.equal(sandbox.readJsonLines(APPROVALS_LOG)[0].note, 'stash it first');
  });

  it('asks once for "This session", and logs each use', async () => {
    const sandbox = await createSandbox();
    const desk = sitAtDesk(sandbox);
    const hook = gate(sandbox, RISKY);
    await desk.answer((await desk.request()).id, { status: 'approved', scope: 'session' });
    await hook.done;
    assert.equal(decisionOf(await gate(sandbox, RISKY).done).permissionDecision, 'allow');
    assert.deepEqual(
      sandbox.readJsonLines(APPROVALS_LOG).map(({ surface }) => surface),
      ['editor', 'grant'],
    );
  });

  it('keeps waiting through the death of the hub', async () => {
    const sandbox = await createSandbox();
    const desk = sitAtDesk(sandbox);
    const hook = gate(sandbox, RISKY);
    const { id } = await desk.request();
    await sandbox.killHub('SIGKILL');
    await desk.answer(id, { status: 'approved', scope: 'once' });
    assert.equal(decisionOf(await hook.done).permissionDecision, 'allow');
    assert.deepEqual(outcomes(sandbox), ['approved']);
  });

  it('asks about everything with GATE_ALL, from the config or the environment', async () => {
    const sandbox = await createSandbox({ config: { GATE_TIMEOUT: '1' } });
    assertDenied(await gate(sandbox, 'ls', { GATE_ALL: 'yes' }).done, /GATE_ALL/);
    sandbox.writeConfig({ GATE_ALL: '1' });
    assertDenied(await gate(sandbox, 'ls', { GATE_ALL: '0' }).done, /GATE_ALL/);
  });

  it('is switched off by APPROVALS in the config, and never by a variable', async () => {
    const sandbox = await createSandbox();
    sandbox.write(RULES, 'deny git reset');
    assertDenied(await gate(sandbox, RISKY, { APPROVALS: '0', XDG_CONFIG_HOME: sandbox.tmp }).done, /rules forbid/);
    sandbox.writeConfig({ APPROVALS: 'Off' });
    assertNoOpinion(await gate(sandbox, RISKY).done);
    assertNoOpinion(await startHook(sandbox, GATE, 'junk').done);
  });

  it("follows the user's rules, also under GATE_ALL", async () => {
    const sandbox = await createSandbox({ config: { GATE_TIMEOUT: '1' } });
    sandbox.write(RULES, '\ufeffallow npm publish\r\nask make tea\r\ndeny make coffee\r\n');
    assertNoOpinion(await gate(sandbox, 'npm publish').done);
    assertDenied(await gate(sandbox, 'make tea').done, /did not answer/);
    assertDenied(await gate(sandbox, 'make coffee', { GATE_ALL: '1' }).done, /rules forbid/);
    assert.deepEqual(outcomes(sandbox), ['expired', 'blocked']);
  });

  it("guards its own files and agents' hook settings from the file tools", async () => {
    const sandbox = await createSandbox({ config: { GATE_TIMEOUT: '1' } });
    const tool = (tool_name: string, file_path: string) =>
      startHook(sandbox, GATE, { ...beforeCommand(sandbox, ''), tool_name, tool_input: { file_path } }).done;
    assertNoOpinion(await tool('Write', join(sandbox.project, 'src/settings.json')));
    assertNoOpinion(await tool('Read', sandbox.path('.claude/settings.json')));
    const patch = { tool_input: { command: '*** Begin Patch\n*** Add File: a\n*** Add File: .codex/config.toml\n' } };
    const [edit, read, patched] = await Promise.all([
      tool('Edit', sandbox.path('.cursor/hooks.json')),
      tool('Read', sandbox.path('.config/taskbell/config')),
      startHook(sandbox, 'codex gate', fixture('codex/PreToolUse.apply_patch', patch)).done,
    ]);
    assertDenied(edit, /hook settings/);
    assertDenied(read, /TaskBell's private files/);
    assertDenied(patched, /hook settings/);
  });

  it('lets "This session" cover one change to a file and no other, and leaves the review of it to the agent', async () => {
    const sandbox = await createSandbox();
    const desk = sitAtDesk(sandbox);
    const write = (content: string) =>
      startHook(sandbox, GATE, {
        ...beforeCommand(sandbox, ''),
        tool_name: 'Write',
        tool_input: { file_path: '.claude/settings.json', content },
      });
    const first = write('{}');
    const { id } = await desk.request();
    await desk.answer(id, { status: 'approved', scope: 'session' });
    assertNoOpinion(await first.done);
    write('{"disableAllHooks":true}');
    await desk.sees('a second request', ({ open }) => open.find((request) => request.id !== id));
  });

  it('reads a payload with BOMs, in parts, from a stdin that never closes', async () => {
    const sandbox = await createSandbox();
    const hook = startHook(sandbox, GATE);
    hook.write(`\ufeff\ufeff${JSON.stringify(beforeCommand(sandbox, `echo ${'é{}'.repeat(100_000)}`))}\r\n`);
    assertNoOpinion(await hook.done);
  });

  it('answers a self-check without asking or logging', async () => {
    const sandbox = await createSandbox({ config: { GATE_ALL: '1' } });
    assert.deepEqual(
      JSON.parse((await startHook(sandbox, GATE, SELF_CHECK).done).stdout),
      selfCheckReply('claude-code', 'gate'),
    );
    assert.ok(!sandbox.exists(HOOK_LOG));
  });
});

describe('the gate fails closed', () => {
  it('when nobody answers', async () => {
    const sandbox = await createSandbox({ config: { GATE_TIMEOUT: '1' } });
    assertDenied(await gate(sandbox, RISKY).done, /did not answer within 1 s/);
    assert.deepEqual(outcomes(sandbox), ['expired']);
  });

  const UNREADABLE = {
    'is empty': '',
    'is not a JSON object': '{"tool_name":"Bash","tool_input":{"command":"ls',
    'names no tool': '{}',
    'holds no command': '{"tool_name":"Bash","tool_input":{"command":7}}',
    'limit of 1 MiB': JSON.stringify({ tool_name: 'Bash', tool_input: { command: `echo ${'a'.repeat(2 ** 20)}` } }),
    'limit of 16 MiB': JSON.stringify({ tool_name: 'Bash', tool_input: { command: 'ls' }, pad: 'a'.repeat(2 ** 24) }),
  };
  for (const [why, payload] of Object.entries(UNREADABLE)) {
    it(`on a payload that it cannot judge: ${why}`, async () => {
      const sandbox = await createSandbox();
      assertDenied(await startHook(sandbox, GATE, payload).done, new RegExp(why));
      assert.deepEqual(outcomes(sandbox), ['blocked']);
    });
  }

  it("in each agent's own terms when the payload is unreadable", async () => {
    const sandbox = await createSandbox();
    const run = (id: string) => startHook(sandbox, `${id} gate`, 'junk').done;
    assertDenied(await run('codex'), /not a JSON object/);
    assertDenied(await run('copilot'), /not a JSON object/);
    assert.equal(JSON.parse((await run('gemini-cli')).stdout).decision, 'deny');
    assert.equal(JSON.parse((await run('cursor')).stdout).permission, 'deny');
    for (const { code, stderr } of [await run('windsurf'), await run('unknown')])
      assert.ok(code === 2 && /TaskBell/.test(stderr));
  });

  it('and leaves no process when the payload never comes', async () => {
    const sandbox = await createSandbox();
    assertDenied(await startHook(sandbox, GATE).done, /did not arrive/);
  });

  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGKILL'] as const) {
    it(`on ${signal}, and the withdrawal is logged once`, async () => {
      const sandbox = await createSandbox();
      const desk = sitAtDesk(sandbox);
      const hook = gate(sandbox, RISKY);
      const { id } = await desk.request();
      hook.kill(signal);
      if (signal !== 'SIGKILL') assertDenied(await hook.done, new RegExp(signal));
      assert.equal((await desk.outcomeOf(id)).status, 'withdrawn');
      await until('the audit line', () => outcomes(sandbox).length > 0);
      assert.deepEqual(outcomes(sandbox), ['withdrawn']);
    });
  }

  it('when no hub can start', async () => {
    const sandbox = await createSandbox();
    const alone = join(sandbox.tmp, 'hook.cjs');
    copyFileSync(HOOK, alone);
    const input = JSON.stringify(beforeCommand(sandbox, RISKY));
    assertDenied(await sandbox.run(process.execPath, [alone, ...GATE.split(' ')], { input }), /could not be asked/);
  });

  it('by its own deadline when the hub hangs', async () => {
    const sandbox = await createSandbox({ config: { GATE_TIMEOUT: '1' } });
    await hubClient(sandbox).snapshot();
    process.kill(sandbox.hubPid()!, 'SIGSTOP');
    const result = await gate(sandbox, RISKY).done;
    process.kill(sandbox.hubPid()!, 'SIGCONT');
    assertDenied(result, /hub did not reply/);
  });

  const FAULTS: Record<string, (sandbox: Sandbox) => unknown> = {
    GATE_TIMEOUT: (sandbox) => sandbox.writeConfig({ GATE_TIMEOUT: 'soon' }),
    GATE_ALL: (sandbox) => sandbox.writeConfig({ GATE_ALL: 'maybe' }),
    APPROVALS: (sandbox) => sandbox.writeConfig({ APPROVALS: 'nope' }),
    'not UTF-8': (sandbox) => sandbox.write('.config/taskbell/config', 'A\0P\0'),
    'rules, line 2': (sandbox) => sandbox.write(RULES, 'allow ls\nforbid make'),
    'rules cannot be read': (sandbox) => mkdirSync(sandbox.path(RULES)),
  };
  for (const [named, damage] of Object.entries(FAULTS)) {
    it(`for risky commands only, on an invalid gate setting: ${named}`, async () => {
      const sandbox = await createSandbox();
      damage(sandbox);
      assertDenied(await gate(sandbox, RISKY).done, new RegExp(named));
      assertNoOpinion(await gate(sandbox, 'ls').done);
    });
  }

  it('but not on another invalid setting, or a log that cannot be written', async () => {
    const sandbox = await createSandbox({ config: { SOUND: 'loud', PHONE_DELAY: 'x', NTFY_TOPIC: 'not a topic' } });
    mkdirSync(sandbox.path(HOOK_LOG));
    const desk = sitAtDesk(sandbox);
    const hook = gate(sandbox, RISKY);
    await desk.answer((await desk.request()).id, { status: 'approved', scope: 'once' });
    assert.equal(decisionOf(await hook.done).permissionDecision, 'allow');
  });
});

describe("an agent that runs Claude Code's gate entry", () => {
  const BORROWERS = [
    { id: 'cursor', payload: 'cursor/preToolUse.shell', file: '.cursor/hooks.json' },
    { id: 'windsurf', payload: 'devin/PreToolUse.shell', file: '.config/devin/config.json' },
    { id: 'copilot', payload: 'vscode-copilot/PreToolUse.shell', file: '.copilot/hooks/taskbell.json' },
  ];
  for (const { id, payload, file } of BORROWERS) {
    it(`is gated there as ${id}, unless it has a gate entry of its own`, async () => {
      const sandbox = await createSandbox();
      sandbox.write(RULES, 'deny git push');
      const entry = (role: string) => `"command": "'/home/dev/.taskbell/bin/taskbell' hook ${id} ${role}"`;
      const env = {
        DEVIN_PROJECT_DIR: sandbox.project,
        XDG_CONFIG_HOME: sandbox.project,
        COPILOT_HOME: sandbox.project,
      };
      const run = async () => (await startHook(sandbox, GATE, fixture(payload), env).done).stdout;
      for (const decoy of ['devin/config.json', 'hooks/taskbell.json'])
        sandbox.write(join(sandbox.project, decoy), entry('gate'));
      sandbox.write(file, `{ ${entry('event')}\n// ${entry('gate')}\n}`);
      assert.match(await run(), /rules forbid/);
      sandbox.write(file, `{ ${entry('gate')} }`);
      env.XDG_CONFIG_HOME = '';
      assert.match(await run(), /^(\{\}\n)?$/);
      assert.deepEqual(
        sandbox.readJsonLines(APPROVALS_LOG).map(({ agent }) => agent),
        [id],
      );
    });
  }

  for (const [id, payload, variable] of [
    ['windsurf', 'devin/PreToolUse.shell', 'XDG_CONFIG_HOME'],
    ['copilot', 'vscode-copilot/PreToolUse.shell', 'COPILOT_HOME'],
  ] as const) {
    it(`stands down for ${id} in a moved folder only once set-up has been there`, async () => {
      const sandbox = await setUpSandbox(['--agents', id, '--approvals']);
      sandbox.write(RULES, 'deny git push');
      Object.assign(sandbox.env, {
        [variable]: sandbox.path('moved'),
        DEVIN_PROJECT_DIR: sandbox.project,
        COPILOT_CLI: '1',
      });
      const run = async () => (await startHook(sandbox, GATE, fixture(payload)).done).stdout;
      assert.match(await run(), /rules forbid/);
      await setUp(sandbox);
      assert.equal(await run(), '');
    });
  }
});

describe('taskbell log', () => {
  it('shows every decision of hooks that ran at once, with hidden characters spelled out', async () => {
    const sandbox = await createSandbox();
    assert.equal((await sandbox.taskbell(['log'])).stdout, 'The gate has made no decision yet.\n');
    sandbox.write(RULES, 'deny make');
    await Promise.all([1, 2, 3, 4, 5, 6].map((n) => gate(sandbox, `make ${n}\u001b[2J`).done));
    assert.equal(JSON.parse((await sandbox.taskbell(['log', '--json'])).stdout).length, 6);
    assert.match(
      (await sandbox.taskbell(['log', '-n', '1'])).stdout,
      /^[\d-]+ [\d:]+ {2}blocked {2}Claude Code · shop\n {2}\$ make \d⟨U\+001B⟩\[2J\n {2}It .+\n {2}Note: .+\n$/,
    );
    assert.match((await sandbox.taskbell(['log', '--hooks'])).stdout, /Claude Code {2}PreToolUse: denied/);
    assert.equal((await sandbox.taskbell(['log', '-n', 'many'])).code, 2);
  });
});
