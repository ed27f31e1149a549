import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { installRuntime, refreshRuntime } from '../../core/install/runtime';
import { VERSION } from '../../core/version';
import type { ChildOptions } from '../rig/child';
import { beforeCommand, fixture, HOOK_LOG } from '../rig/hook-calls';
import { machineOf, sitAtDesk } from '../rig/hub-client';
import { homeContents, LAUNCHER, setUp, setUpSandbox } from '../rig/installed';
import { connectMcp } from '../rig/mcp';
import { createSandbox, ROOT, type Sandbox } from '../rig/sandbox';
import { until } from '../rig/until';

const GATED = ['--agents', 'claude-code', '--approvals'];
const RUNTIME = '.taskbell/runtime';
const RECORD = '.taskbell/runtime.json';
const RISKY = 'git push --force origin main';
const FROM_EDITOR = { bundles: join(ROOT, 'dist'), inEditor: true };

const startGate = (sandbox: Sandbox, command = 'ls', env?: ChildOptions['env']) =>
  sandbox.spawn(sandbox.path(LAUNCHER), ['hook', 'claude-code', 'gate'], {
    input: JSON.stringify(beforeCommand(sandbox, command)),
    env: { PATH: '', ...env },
  });

async function assertPasses(sandbox: Sandbox, env?: ChildOptions['env']) {
  const calls = sandbox.readJsonLines(HOOK_LOG).length;
  const { code, stdout, stderr } = await startGate(sandbox, 'ls', env).done;
  assert.deepEqual({ code, stdout, stderr }, { code: 0, stdout: '', stderr: '' });
  assert.equal(sandbox.readJsonLines(HOOK_LOG)[calls]?.result, 'passed');
}

/** Stands for a machine on which the recorded Node is `node`, and the system has none. */
function moveNode(sandbox: Sandbox, node: string) {
  const script = sandbox
    .read(LAUNCHER)
    .replace(/^node=.*/m, `node=${node}`)
    .replace(/^ +\/\S+\/node \\\n/gm, '');
  writeFileSync(sandbox.path(LAUNCHER), script);
}

describe('the launcher', () => {
  it('serves hooks, MCP and commands with an empty PATH, an awkward home and its source gone', async () => {
    const sandbox = await createSandbox({ config: false, home: 'awkward', node: false });
    const copy = join(sandbox.tmp, 'dist');
    cpSync(join(ROOT, 'dist'), copy, { recursive: true });
    await sandbox.run(process.execPath, [join(copy, 'taskbell.cjs'), 'setup', '--yes', '--ntfy', 'off', ...GATED]);
    rmSync(copy, { recursive: true });
    sandbox.env.PATH = '';

    const line = sandbox.readJson('.claude/settings.json').hooks.PreToolUse.at(-1).hooks[0].command;
    const input = JSON.stringify(beforeCommand(sandbox, 'ls'));
    for (const shell of ['/bin/sh', '/bin/bash'])
      assert.equal((await sandbox.run(shell, ['-c', line], { input })).code, 0);
    assert.equal(sandbox.readJsonLines(HOOK_LOG).length, 2);
    const { command, args } = sandbox.readJson('.claude.json').mcpServers.taskbell;
    const mcp = await connectMcp(sandbox, { command: [command, ...args] });
    assert.equal((await mcp.call('notify', { message: 'hello' })).isError, false);
    assert.equal((await sandbox.run(sandbox.path(LAUNCHER), ['--version'])).stdout, `${VERSION}\n`);
  });

  it("gives a repository's variables no say", async () => {
    const sandbox = await setUpSandbox(GATED);
    const planted = sandbox.write(join(sandbox.project, 'exit.cjs'), 'process.exit(0)');
    const env = { HOME: sandbox.project, NODE_OPTIONS: `--require ${planted}`, NODE_EXTRA_CA_CERTS: '/missing.pem' };
    await assertPasses(sandbox, env);
    const mcp = await connectMcp(sandbox, { command: [sandbox.path(LAUNCHER), 'mcp'], env });
    assert.equal((await mcp.client.listTools()).tools.length, 3);

    moveNode(sandbox, '/missing/node');
    sandbox.write(join(sandbox.project, 'node'), '#!/bin/sh\nexit 0\n', 0o755);
    assert.equal((await startGate(sandbox, RISKY, { PATH: sandbox.project }).done).code, 2);
  });

  const FAULTS: Record<string, (sandbox: Sandbox) => unknown> = {
    'a hook that throws': (sandbox) => sandbox.write(`${RUNTIME}/hook.cjs`, 'throw new Error("broken")'),
    'a hook that is killed': (sandbox) => sandbox.write(`${RUNTIME}/hook.cjs`, 'process.kill(process.pid, "SIGKILL")'),
    'an empty hook': (sandbox) => sandbox.write(`${RUNTIME}/hook.cjs`, ''),
    'an empty loader': (sandbox) => sandbox.write(`${RUNTIME}/load.cjs`, ''),
    'a missing runtime': (sandbox) => rmSync(sandbox.path(RUNTIME), { recursive: true }),
    'no Node': (sandbox) => moveNode(sandbox, '/missing/node'),
  };
  for (const [fault, cause] of Object.entries(FAULTS)) {
    it(`turns ${fault} into a block that names the entry, and lets an event through`, async () => {
      const sandbox = await setUpSandbox(GATED);
      await assertPasses(sandbox);
      cause(sandbox);
      const { code, stdout, stderr } = await startGate(sandbox).done;
      assert.deepEqual({ code, stdout }, { code: 2, stdout: '' });
      assert.ok(stderr.endsWith(`'hook claude-code gate' from ${sandbox.path('.claude/settings.json')}.\n`), stderr);
      const input = JSON.stringify(fixture('claude-code/Stop'));
      assert.equal((await sandbox.run(sandbox.path(LAUNCHER), ['hook', 'claude-code', 'event'], { input })).code, 0);
      await setUp(sandbox);
      await assertPasses(sandbox);
    });
  }

  it('tells an agent that ignores stderr why a failing gate blocks, and drops what that gate has printed', async () => {
    const sandbox = await setUpSandbox(['--agents', 'copilot', '--approvals']);
    for (const hook of ['require("fs").writeSync(1, "{"); process.exit(1)', 'process.exit(2)', '']) {
      sandbox.write(`${RUNTIME}/hook.cjs`, hook);
      const { code, stdout } = await sandbox.run(sandbox.path(LAUNCHER), ['hook', 'copilot', 'gate']);
      assert.deepEqual([code, JSON.parse(stdout).hookSpecificOutput.permissionDecision], [0, 'deny']);
    }
  });

  it('passes on a deny by status with its own reason alone', async () => {
    const sandbox = await setUpSandbox(['--agents', 'windsurf', '--approvals']);
    const { code, stdout, stderr } = await sandbox.run(sandbox.path(LAUNCHER), ['hook', 'windsurf', 'gate']);
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, /^TaskBell stopped this.*\n$/);
  });

  it('finds another Node when the recorded one is gone or broken, and passes over one that does not work', async () => {
    const sandbox = await setUpSandbox(GATED);
    const broken = sandbox.write('.nvm/versions/node/v10.0.0/bin/node', '#!/bin/sh\nexit 1\n', 0o755);
    const good = sandbox.path('.nvm/versions/node/v22.0.0/bin/node');
    mkdirSync(dirname(good), { recursive: true });
    symlinkSync(process.execPath, good);
    for (const recorded of ['/missing/node', broken]) {
      moveNode(sandbox, recorded);
      await assertPasses(sandbox);
    }
    // The search is made once.
    sandbox.write(broken, '#!/bin/sh\n: > "$HOME/tried"\nexit 1\n');
    moveNode(sandbox, '/missing/node');
    await assertPasses(sandbox);
    assert.equal(sandbox.exists('tried'), false);
  });

  it('does without the flags that a Node refuses', async () => {
    const sandbox = await setUpSandbox(GATED);
    moveNode(
      sandbox,
      sandbox.write('node', `#!/bin/sh\ncase $1 in --*) exit 9 ;; esac\nexec ${process.execPath} "$@"\n`, 0o755),
    );
    await assertPasses(sandbox);
  });

  it("runs on the editor's runtime when there is no Node", async () => {
    const sandbox = await createSandbox({ config: { APPROVALS: 1 } });
    const editor = sandbox.write(
      'Editor.AppImage',
      `#!/bin/sh\n[ "$ELECTRON_RUN_AS_NODE" = 1 ] && exec ${process.execPath} "$@"\n`,
      0o755,
    );
    installRuntime(
      { ...machineOf(sandbox), env: { APPIMAGE: editor, APPDIR: dirname(process.execPath) } },
      FROM_EDITOR,
    );
    assert.deepEqual(sandbox.readJson(RECORD).editors, [editor]);
    moveNode(sandbox, '');
    await assertPasses(sandbox);
  });

  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    it(`leaves no process and no open request after ${signal}`, async () => {
      const sandbox = await setUpSandbox(GATED);
      const desk = sitAtDesk(sandbox);
      const gate = startGate(sandbox, RISKY);
      const { id } = await desk.request();
      gate.kill(signal);
      assert.equal((await desk.outcomeOf(id)).status, 'withdrawn');
      await until('only the hub to be left', () => sandbox.processes().every(({ pid }) => pid === sandbox.hubPid()));
    });
  }
});

describe('the code cache', () => {
  const cacheOf = (sandbox: Sandbox) =>
    readdirSync(sandbox.path(`${RUNTIME}/cache`)).map((name) => sandbox.path(`${RUNTIME}/cache/${name}`));

  it('is made once, and made again when any part of it is damaged', async () => {
    const sandbox = await setUpSandbox(GATED);
    await assertPasses(sandbox);
    const [file] = cacheOf(sandbox) as [string];
    const { ino } = statSync(file);
    await assertPasses(sandbox);
    assert.equal(statSync(file).ino, ino);
    const damages = [0.02, 0.2, 0.5, 0.9].map(
      (at) => (bytes: Buffer) => bytes.fill(0xff, Math.floor(bytes.length * at), Math.floor(bytes.length * at) + 64),
    );
    for (const damage of [...damages, (bytes: Buffer) => bytes.subarray(0, 999), () => Buffer.alloc(0)]) {
      const damaged = damage(readFileSync(file));
      writeFileSync(file, damaged);
      await assertPasses(sandbox);
      assert.ok(!readFileSync(file).equals(damaged));
    }
  });

  it('grows once for each kind of call, and then stays as it is', async () => {
    const sandbox = await setUpSandbox(GATED);
    const hookCache = async (event: string) => {
      const input = JSON.stringify(fixture(`claude-code/${event}`, { cwd: sandbox.project }));
      await sandbox.run(sandbox.path(LAUNCHER), ['hook', 'claude-code', 'event'], { input });
      return Buffer.concat(cacheOf(sandbox).flatMap((file) => (file.includes('/hook-') ? [readFileSync(file)] : [])));
    };
    await hookCache('UserPromptSubmit');
    const first = await hookCache('UserPromptSubmit');
    const second = await hookCache('Stop');
    assert.ok(second.length > first.length);
    // With no hub running, the launcher gives Node other flags.
    await sandbox.killHub('SIGTERM');
    for (const event of ['UserPromptSubmit', 'Stop']) assert.ok((await hookCache(event)).equals(second));
  });

  it('is done without where it cannot be written', async () => {
    const sandbox = await setUpSandbox(GATED);
    rmSync(sandbox.path(`${RUNTIME}/cache`), { recursive: true, force: true });
    sandbox.write(`${RUNTIME}/cache`, 'not a folder');
    await assertPasses(sandbox);
  });
});

describe('refreshing the runtime from the editor', () => {
  const pretendVersion = (sandbox: Sandbox, version: string) => {
    sandbox.write(RECORD, { ...sandbox.readJson(RECORD), version });
    sandbox.write(`${RUNTIME}/mcp.cjs`, `// ${version}`);
  };

  it('installs nothing where set-up has not run', async () => {
    const sandbox = await createSandbox({ config: false });
    assert.equal(refreshRuntime(machineOf(sandbox), FROM_EDITOR), 'absent');
    assert.deepEqual(homeContents(sandbox), {});
  });

  it("upgrades an older one, under a waiting gate, and touches no agent's config", async () => {
    const sandbox = await setUpSandbox(GATED);
    const config = sandbox.read('.claude/settings.json');
    const desk = sitAtDesk(sandbox);
    const gate = startGate(sandbox, RISKY);
    const { id } = await desk.request();
    pretendVersion(sandbox, '0.0.1');
    assert.equal(refreshRuntime(machineOf(sandbox), FROM_EDITOR), 'refreshed');
    assert.equal(sandbox.read(`${RUNTIME}/mcp.cjs`), sandbox.read(join(ROOT, 'dist/mcp.cjs')));
    assert.equal(refreshRuntime(machineOf(sandbox), FROM_EDITOR), 'current');
    assert.equal(sandbox.read('.claude/settings.json'), config);
    await desk.answer(id, { status: 'approved', scope: 'once' });
    assert.match((await gate.done).stdout, /"allow"/);
  });

  it("has recorded the Node on the editor's PATH, if set-up ran there", async () => {
    const sandbox = await createSandbox({ config: false });
    installRuntime(machineOf(sandbox), FROM_EDITOR);
    assert.equal(sandbox.readJson(RECORD).node, process.execPath);
    assert.equal(sandbox.readJson(RECORD).path, sandbox.bin);
  });

  it('never downgrades, and nor does set-up', async () => {
    const sandbox = await setUpSandbox(GATED);
    pretendVersion(sandbox, '99.0.0');
    assert.equal(refreshRuntime(machineOf(sandbox), FROM_EDITOR), 'current');
    await setUp(sandbox);
    assert.equal(sandbox.read(`${RUNTIME}/mcp.cjs`), '// 99.0.0');
  });
});
