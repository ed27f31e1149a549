import assert from 'node:assert/strict';
import { chmodSync, linkSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { ADAPTERS } from '../../core/agents/registry';
import { swapConfig } from '../../core/install/config-file';
import { applySetup, planSetup } from '../../core/install/setup';
import { applyUninstall, planUninstall } from '../../core/install/uninstall';
import { machineOf } from '../rig/hub-client';
import { FROM_CLI, homeContents, LAUNCHER, registeredIn, setUp, setUpSandbox } from '../rig/installed';
import { isAlive } from '../rig/process-table';
import { CONFIG, createSandbox, ROOT } from '../rig/sandbox';
import { until } from '../rig/until';

const ALL = ['--agents', ADAPTERS.map(({ id }) => id).join(',')];
const CLAUDE = ['--agents', 'claude-code'];
const SETTINGS = '.claude/settings.json';
const GATE = /hook \S+ gate/;
const emptyHome = () => createSandbox({ config: false });

describe('taskbell setup and uninstall', () => {
  it('leave an empty home empty', async () => {
    const sandbox = await setUpSandbox([...ALL, '--approvals'], { home: 'awkward' });
    assert.equal((await sandbox.run(sandbox.path(LAUNCHER), ['uninstall', '--purge', '--yes'])).code, 0);
    assert.deepEqual(homeContents(sandbox), {});
  });

  it('give back bytes, modes and links, and change nothing on a second run', async () => {
    const sandbox = await emptyHome();
    sandbox.write('dotfiles/claude.json', '\uFEFF{\r\n\t// mine\r\n\t"model": "opus",\r\n}');
    chmodSync(sandbox.path('dotfiles/claude.json'), 0o664);
    for (const folder of ['.claude', '.gemini', '.codeium/windsurf'])
      mkdirSync(sandbox.path(folder), { recursive: true });
    symlinkSync('../dotfiles/claude.json', sandbox.path(SETTINGS));
    symlinkSync('../dotfiles/not-yet.json', sandbox.path('.gemini/settings.json'));
    linkSync(sandbox.write('.codex/config.toml', 'model = "o" # mine', 0o640), sandbox.path('dotfiles/codex.toml'));
    sandbox.write('.cursor/cli-config.json', { version: 1, permissions: { allow: [] } });
    const before = homeContents(sandbox);

    await setUp(sandbox, ...ALL, '--approvals');
    const installed = homeContents(sandbox);
    assert.equal(installed[SETTINGS], before[SETTINGS]);
    assert.match(installed['dotfiles/claude.json']!, /^100664 .*\/\/ mine.*hook claude-code gate/s);
    assert.match(sandbox.read('dotfiles/codex.toml'), /\[mcp_servers.taskbell]/);
    assert.match(sandbox.read('dotfiles/not-yet.json'), GATE);
    const backups = readdirSync(sandbox.path('.taskbell/backups/codex'));
    assert.deepEqual(
      backups.map((name) => sandbox.read(`.taskbell/backups/codex/${name}`)),
      ['model = "o" # mine'],
    );
    for (const folder of ['.taskbell', '.config/taskbell']) assert.equal(installed[folder], '40700 ');

    assert.match(await setUp(sandbox), /was set up already/);
    assert.deepEqual(homeContents(sandbox), installed);
    await sandbox.taskbell(['uninstall', '--purge', '--yes']);
    assert.deepEqual(homeContents(sandbox), before);
  });

  it('register what is detected, and later only what is named', async () => {
    const sandbox = await emptyHome();
    mkdirSync(sandbox.path('.claude'));
    await setUp(sandbox);
    assert.doesNotMatch(sandbox.read(SETTINGS), GATE);
    assert.match(sandbox.read(CONFIG), /^APPROVALS="0"$/m);
    mkdirSync(sandbox.path('.codex'));
    assert.match(await setUp(sandbox), /not registered: \S+\/\.taskbell\/bin\/taskbell setup --agents codex/);
    assert.equal(sandbox.exists('.codex/hooks.json'), false);
    assert.match(await setUp(sandbox, '--agents', 'Codex'), /Left for you to do:\n {2}1\. .*trust/);
  });

  it('switch approvals for every registered agent, also in a folder that a variable chose earlier', async () => {
    const sandbox = await emptyHome();
    sandbox.env.CLAUDE_CONFIG_DIR = sandbox.path('work');
    await setUp(sandbox, ...CLAUDE, '--approvals');
    assert.match(sandbox.read('work/settings.json'), GATE);
    assert.equal(sandbox.exists('.claude'), false);
    delete sandbox.env.CLAUDE_CONFIG_DIR;
    await setUp(sandbox, '--agents', 'cursor', '--no-approvals');
    assert.doesNotMatch(sandbox.read('work/settings.json'), GATE);
    assert.equal(sandbox.exists('.claude'), false);
    const doctor = await sandbox.taskbell(['doctor']);
    assert.equal(doctor.code, 0, doctor.stdout);
    assert.match(doctor.stdout, /Claude Code: it is set up only in a folder that a variable chose/);
    await setUp(sandbox, ...CLAUDE);
    assert.ok(sandbox.exists(SETTINGS));
    await sandbox.taskbell(['uninstall', '--yes']);
    assert.deepEqual(readdirSync(sandbox.home).toSorted(), ['.config', '.taskbell']);
  });

  it('find a folder again that a variable named by a relative path', async () => {
    const sandbox = await emptyHome();
    await sandbox.taskbell(['setup', '--yes', '--ntfy', 'off', '--agents', 'codex'], { env: { CODEX_HOME: 'own' } });
    assert.ok(sandbox.exists(`${sandbox.project}/own/hooks.json`));
    await sandbox.taskbell(['uninstall', '--yes'], { cwd: sandbox.home });
    assert.equal(sandbox.exists(`${sandbox.project}/own`), false);
  });

  it('delete no config that set-up is not known to have created, and create none', async () => {
    for (const setsUpAgain of [false, true]) {
      const sandbox = await emptyHome();
      const configs = { 'dotfiles/claude.json': '{}\n', '.codex/config.toml': '', '.cursor/permissions.json': '' };
      for (const [file, text] of Object.entries(configs)) sandbox.write(file, text);
      symlinkSync('dotfiles/claude.json', sandbox.path('.claude.json'));
      await setUp(sandbox, '--agents', 'claude-code,codex');
      rmSync(sandbox.path('.taskbell'), { recursive: true });
      if (setsUpAgain) await setUp(sandbox);
      await sandbox.taskbell(['uninstall', '--yes']);
      for (const [file, text] of Object.entries(configs)) assert.equal(sandbox.read(file), text, file);

      await setUp(sandbox, '--agents', 'codex');
      rmSync(sandbox.path('.codex/config.toml'));
      await sandbox.taskbell(['uninstall', '--yes']);
      assert.equal(sandbox.exists('.codex/config.toml'), false);
    }
  });

  it('settle on one entry in a file that several agents share by links', async () => {
    const sandbox = await emptyHome();
    const shared = sandbox.write('servers.json', { mcpServers: {} });
    for (const file of ['.copilot/mcp-config.json', '.config/nanocoder/.mcp.json']) {
      mkdirSync(dirname(sandbox.path(file)), { recursive: true });
      symlinkSync(shared, sandbox.path(file));
    }
    const before = homeContents(sandbox);
    await setUp(sandbox, '--agents', 'copilot,nanocoder');
    assert.match(await setUp(sandbox), /was set up already/);
    await sandbox.taskbell(['uninstall', '--purge', '--yes']);
    assert.deepEqual(homeContents(sandbox), before);
  });

  // Only root can make a file that belongs to someone else.
  if (process.getuid?.() === 0) {
    it("keep the owner of another user's file, and respect one that is read-only", async () => {
      const sandbox = await emptyHome();
      const [shared, locked] = [sandbox.write('shared.json', '{}'), sandbox.write('locked.json', '{}', 0o444)];
      for (const path of [sandbox.root, sandbox.home, shared]) chmodSync(path, 0o777);
      const script = `const { swapConfig } = require('./core/install/config-file'); process.setuid(65534);
        for (const file of process.argv.slice(1)) swapConfig(file, '{}', '[]');`;
      const { stderr } = await sandbox.run(process.execPath, ['-r', 'tsx/cjs', '-e', script, shared, locked], {
        cwd: ROOT,
      });
      assert.deepEqual([sandbox.read(shared), statSync(shared).uid, sandbox.read(locked)], ['[]', 0, '{}']);
      assert.match(stderr, /EACCES/);
    });
  }

  it('give the home back after any series of set-ups and removals', async () => {
    const step = fc.record({
      removes: fc.boolean(),
      agents: fc.subarray(ADAPTERS.map(({ id }) => id)),
      approvals: fc.boolean(),
      moved: fc.subarray(['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'COPILOT_HOME', 'GEMINI_CLI_HOME', 'XDG_CONFIG_HOME']),
    });
    const sandbox = await emptyHome();
    sandbox.write(SETTINGS, { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] } });
    sandbox.write('.codex/config.toml', '[mcp_servers.other]\ncommand = "x" # mine\n');
    sandbox.write('.cursor/permissions.json', '{ "mcpAllowlist": [] }');
    sandbox.write('.codeium/windsurf/hooks.json', '{}');
    const before = homeContents(sandbox);
    const series = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 5 }), async (steps) => {
      for (const { removes, agents, approvals, moved } of steps) {
        const env = Object.fromEntries(moved.map((name) => [name, sandbox.path(`moved/${name}`)]));
        const machine = { ...machineOf(sandbox), env };
        if (removes) await applyUninstall(machine, planUninstall(machine, { agents }));
        else {
          applySetup(machine, FROM_CLI, planSetup(machine, { agents, approvals, ntfy: 'off' }));
          const configs = Object.entries(homeContents(sandbox)).filter(([file]) => !file.startsWith('.taskbell'));
          for (const [file, text] of configs.filter(([, content]) => /hook \S+ event/.test(content)))
            assert.equal(GATE.test(text), approvals, file);
        }
      }
      await applyUninstall(machineOf(sandbox), planUninstall(machineOf(sandbox), { purge: true }));
      assert.deepEqual(homeContents(sandbox), before);
    });
    await fc.assert(series, { seed: 6, numRuns: 12, endOnFailure: true });
  });

  it('name a broken file with its line, leave it alone and go on', async () => {
    const sandbox = await emptyHome();
    const broken = {
      [SETTINGS]: '{\n  "a": 1\n  "b": 2\n}',
      '.codex/config.toml': 'a = 1\nkey = "sk-secret\n',
      '.cursor/hooks.json': '{\n"hooks": []}',
    };
    for (const [file, text] of Object.entries(broken)) sandbox.write(file, text);
    writeFileSync(sandbox.write('.gemini/settings.json', ''), '\uFEFF{}', 'utf16le');
    const { code, stderr } = await sandbox.taskbell(['setup', '--yes', '--ntfy', 'off', ...ALL]);
    assert.equal(code, 1);
    assert.match(stderr, /~\/\.claude\/settings\.json, line 3: it is not valid JSON \(comma expected\)/);
    assert.match(stderr, /config\.toml, line 2: it is not valid TOML/);
    assert.match(stderr, /hooks\.json, line 2: "hooks" should be an object/);
    assert.match(stderr, /settings\.json: it is not saved as UTF-8/);
    assert.doesNotMatch(stderr, /sk-secret/);
    for (const [file, text] of Object.entries(broken)) assert.equal(sandbox.read(file), text);
    assert.ok(sandbox.exists('.copilot/hooks/taskbell.json'));
    assert.equal((await sandbox.taskbell(['uninstall', '--purge', '--yes'])).code, 0);
  });

  it("say when the user's own settings keep an agent from using ours", async () => {
    const sandbox = await emptyHome();
    sandbox.write(SETTINGS, { disableAllHooks: true });
    sandbox.write('.config/nanocoder/.mcp.json', '{ /* mine */ }');
    sandbox.write('.codex/hooks.json', { version: 1 });
    sandbox.write('.config/devin/config.json', { hooks: { Notification: [] } });
    const said = await setUp(sandbox, ...ALL);
    assert.match(said, /Take "version" out of ~\/\.codex.*Take "hooks\.Notification" out of \S+devin/s);
    assert.match(said, /Take "disableAllHooks" out of ~\/\.claude\/settings\.json/);
    assert.match(said, /Nanocoder reads only plain JSON/);
  });

  it('drop the agents that were named, and gate every other', async () => {
    const sandbox = await setUpSandbox(['--agents', 'claude-code,codex']);
    const machine = machineOf(sandbox);
    applySetup(machine, FROM_CLI, planSetup(machine, { agents: [], dropped: ['codex'], approvals: true }));
    assert.deepEqual(registeredIn(machine), ['claude-code']);
    assert.match(sandbox.read(SETTINGS), GATE);
  });

  it("take the editor's proxy and its exemptions each on its own, and only a proxy that can be used", async () => {
    const machine = { ...machineOf(await emptyHome()), env: { https_proxy: 'http://shell:1', no_proxy: 'shell' } };
    for (const [editorProxy, expected] of [
      [{ proxy: 'http://editor:1' }, ['http://editor:1', 'shell']],
      [{ noProxy: 'editor' }, ['http://shell:1', 'editor']],
      [{ proxy: 'socks5://editor:1', noProxy: '' }, ['http://shell:1', 'shell']],
    ] as const) {
      const { settings } = planSetup(machine, { agents: [], editorProxy });
      assert.deepEqual([settings.HTTPS_PROXY, settings.NO_PROXY], expected);
    }
  });

  it('keep a change that the agent makes between the plan and the write', async () => {
    const sandbox = await emptyHome();
    const plan = planSetup(machineOf(sandbox), { agents: ['claude-code'], ntfy: 'off' });
    const file = sandbox.write('.claude.json', { starts: 2 });
    applySetup(machineOf(sandbox), FROM_CLI, plan);
    assert.deepEqual(Object.keys(sandbox.readJson(file)), ['starts', 'mcpServers']);
    assert.equal(swapConfig(file, '{ "starts": 1 }', '{}'), false);
    assert.equal(sandbox.readJson(file).starts, 2);
    assert.deepEqual(
      readdirSync(sandbox.home).filter((name) => name.endsWith('.tmp')),
      [],
    );
  });

  it('find the entries when all of our own files are lost', async () => {
    const sandbox = await emptyHome();
    sandbox.write(SETTINGS, { model: 'opus' });
    const before = sandbox.read(SETTINGS);
    await setUp(sandbox, ...ALL, '--approvals');
    rmSync(sandbox.path('.taskbell'), { recursive: true });
    await sandbox.taskbell(['uninstall', '--purge', '--yes']);
    assert.equal(sandbox.read(SETTINGS), before);
    assert.doesNotMatch(JSON.stringify(homeContents(sandbox)), /taskbell/);
  });

  it('change nothing in a dry run, without --yes, or after a mistake in a flag', async () => {
    const sandbox = await emptyHome();
    const dry = await sandbox.taskbell(['setup', '--dry-run', ...CLAUDE, '--approvals']);
    assert.match(dry.stdout, /create {2}~\/\.claude\/settings\.json.*hook claude-code gate/s);
    for (const [flags, message] of [
      [[], /Add --yes/],
      [['--yes', '--agents', 'claud'], /"claud" is not an agent.*claude-code/],
      [['--yes', '--ntfy', 'a b'], /--ntfy must be/],
    ] as const) {
      const { code, stderr } = await sandbox.taskbell(['setup', '--server', sandbox.deadServer, ...flags]);
      assert.equal(code, 2);
      assert.match(stderr, message);
    }
    assert.deepEqual(homeContents(sandbox), {});
  });

  it('keep the topic and settings, save the proxy, and drop the token with its server', async () => {
    const sandbox = await createSandbox({ config: { NTFY_TOKEN: 'tk_old', PHONE_DELAY: 5 } });
    const env = { https_proxy: sandbox.deadServer, NO_PROXY: 'intranet' };
    const { stdout } = await sandbox.taskbell(['setup', '--yes', '--approvals'], { env });
    const first = sandbox.read(CONFIG);
    const topic = /^NTFY_TOPIC="([a-z-]{31})"$/m.exec(first)![1]!;
    assert.ok(stdout.includes(topic));
    assert.match(first, /HTTPS_PROXY="http:\/\/127.*\nNO_PROXY="intranet"/);
    await sandbox.taskbell(['setup', '--yes', '--ntfy', 'auto', '--server', `${sandbox.deadServer}/`]);
    assert.equal(sandbox.read(CONFIG), first);
    await sandbox.taskbell(['setup', '--yes', '--server', `${sandbox.deadServer}/other`]);
    assert.equal(
      sandbox.read(CONFIG),
      first.replace('NTFY_TOKEN="tk_old"\n', '').replace(sandbox.deadServer, `${sandbox.deadServer}/other`),
    );
    await setUp(sandbox);
    await sandbox.taskbell(['setup', '--yes']);
    assert.doesNotMatch(sandbox.read(CONFIG), /NTFY_TOPIC/);
  });

  it('put taskbell on PATH only when told, by a link or a line, and take it off again', async () => {
    for (const byLink of [true, false]) {
      const sandbox = await emptyHome();
      sandbox.write('.bashrc', 'alias l=ls');
      Object.assign(
        sandbox.env,
        { SHELL: '/bin/bash' },
        byLink && { PATH: `${sandbox.bin}:${sandbox.path('.local/bin')}` },
      );
      const before = homeContents(sandbox);
      const version = () => sandbox.run('/bin/bash', ['-c', '. ~/.bashrc; taskbell --version']);
      await setUp(sandbox);
      assert.equal((await version()).code, 127);
      assert.match(await setUp(sandbox, '--add-to-path'), byLink ? /link: taskbell doctor/ : /Open a new terminal/);
      assert.equal((await version()).code, 0);
      await sandbox.taskbell(['uninstall', '--purge', '--yes']);
      assert.deepEqual(homeContents(sandbox), before);
    }
  });
});

describe('taskbell uninstall --purge', () => {
  it('retires the hub', async () => {
    const sandbox = await setUpSandbox(CLAUDE);
    await sandbox.taskbell(['notify', 'hello']);
    const hub = sandbox.hubPid()!;
    assert.ok(isAlive(hub));
    await sandbox.taskbell(['uninstall', '--purge', '--yes']);
    await until('the hub to end', () => !isAlive(hub));
    assert.deepEqual(homeContents(sandbox), {});
  });

  it('keeps the runtime while an entry needs it', async () => {
    const sandbox = await setUpSandbox(['--agents', 'claude-code,codex', '--approvals']);
    const some = await sandbox.taskbell(['uninstall', '--purge', '--yes', ...CLAUDE]);
    assert.equal(some.code, 2);
    assert.match(some.stderr, /Codex/);
    sandbox.write(SETTINGS, `${sandbox.read(SETTINGS)}}`);
    const all = await sandbox.taskbell(['uninstall', '--purge', '--yes']);
    assert.equal(all.code, 1);
    assert.match(all.stderr, /own files stay/);
    assert.equal(sandbox.exists('.codex'), false);
    assert.ok(statSync(sandbox.path(LAUNCHER)).isFile());
  });
});
