import assert from 'node:assert/strict';
import { lutimesSync, mkdirSync, readdirSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { ADAPTERS } from '../../core/agents/registry';
import { readLedger } from '../../core/install/ledger';
import { whileLocked } from '../../core/install/lock';
import { applySetup, planSetup } from '../../core/install/setup';
import { applyUninstall, planUninstall } from '../../core/install/uninstall';
import { machineOf } from '../rig/hub-client';
import { FROM_CLI, homeContents, LAUNCHER, registeredIn, setUp, setUpSandbox } from '../rig/installed';
import { CONFIG, createSandbox } from '../rig/sandbox';

const CLAUDE = ['--agents', 'claude-code'];
const SETTINGS = '.claude/settings.json';
const emptyHome = () => createSandbox({ config: false });

describe('set-ups that overlap', () => {
  it('forget nothing when several run at once, also after one that crashed', async () => {
    const sandbox = await emptyHome();
    const lock = sandbox.write('.taskbell/set-up.lock', '');
    utimesSync(lock, 0, 0);
    await Promise.all(ADAPTERS.map(({ id }) => setUp(sandbox, '--agents', id)));
    const recorded = Object.values(readLedger(machineOf(sandbox)).files).map(({ agent }) => agent);
    assert.deepEqual(new Set(recorded), new Set(ADAPTERS.map(({ id }) => id)));
    const removals = await Promise.all(
      ADAPTERS.map(({ id }) => sandbox.taskbell(['uninstall', '--yes', '--agents', id])),
    );
    assert.deepEqual(new Set(removals.map(({ code }) => code)), new Set([0]));
    assert.deepEqual(readLedger(machineOf(sandbox)).files, {});
  });

  it('show one topic, the saved one, when several first set-ups run at once', async () => {
    const sandbox = await emptyHome();
    const said = await Promise.all(
      ADAPTERS.map(({ id }) => setUp(sandbox, '--agents', id, '--ntfy', 'auto', '--server', 'http://127.0.0.1:1')),
    );
    const [, topic] = /NTFY_TOPIC="(.+)"/.exec(sandbox.read(CONFIG))!;
    const pairings = said.filter((text) => text.includes('127.0.0.1:1'));
    assert.equal(pairings.length, 1);
    assert.ok(pairings[0]!.includes(topic!));
  });

  for (const [harm, before, choices, meanwhile] of [
    ['replace a topic', {}, { ntfy: 'auto' }, { NTFY_TOPIC: 'paired-meanwhile' }],
    ['take the gate out', { APPROVALS: 0 }, {}, { APPROVALS: 1 }],
    [
      'send a token to another server',
      { NTFY_SERVER: 'http://127.0.0.1:1' },
      { server: 'http://127.0.0.1:2' },
      { NTFY_TOKEN: 'tk_for_the_first' },
    ],
  ] as const) {
    it(`refuse a plan that the settings have overtaken, and so do not ${harm}`, async () => {
      const sandbox = await emptyHome();
      sandbox.writeConfig(before);
      const plan = planSetup(machineOf(sandbox), { agents: ['claude-code'], ...choices });
      sandbox.writeConfig(meanwhile);
      const config = sandbox.read(CONFIG);
      assert.throws(() => applySetup(machineOf(sandbox), FROM_CLI, plan), /changed in the meantime.* Run set-up again/);
      assert.equal(sandbox.read(CONFIG), config);
      assert.equal(SETTINGS in homeContents(sandbox), false);
    });
  }

  it('refuse a plan that would leave an agent, registered since, without its gate', async () => {
    const sandbox = await setUpSandbox(CLAUDE);
    const plan = planSetup(machineOf(sandbox), { approvals: true });
    const config = sandbox.read(CONFIG);
    await setUp(sandbox, '--agents', 'codex');
    assert.equal(sandbox.read(CONFIG), config);
    assert.throws(() => applySetup(machineOf(sandbox), FROM_CLI, plan), /changed in the meantime/);
  });

  it('refuse a plan that would bring back an agent, removed since, and drop no agent then', async () => {
    const sandbox = await setUpSandbox(['--agents', 'claude-code,codex,cursor']);
    const machine = machineOf(sandbox);
    const plan = planSetup(machine, { dropped: ['claude-code'] });
    await applyUninstall(machine, planUninstall(machine, { agents: ['codex'] }));
    assert.throws(() => applySetup(machine, FROM_CLI, plan), /changed in the meantime/);
    assert.deepEqual(registeredIn(machine), ['claude-code', 'cursor']);
  });

  it('wait for a slow set-up that is still running', async () => {
    const sandbox = await setUpSandbox(CLAUDE);
    const lock = sandbox.write('.taskbell/set-up.lock', String(process.pid));
    const takenAt = new Date(Date.now() - 57_000);
    utimesSync(lock, takenAt, takenAt);
    await setUp(sandbox, '--approvals');
    assert.ok(statSync(sandbox.path(SETTINGS)).mtimeMs > takenAt.getTime() + 59_000);
  });

  it('leave no lock behind when the disk takes no more bytes', async () => {
    const sandbox = await setUpSandbox(CLAUDE);
    const { code, stdout, stderr } = await sandbox.run('/bin/sh', [
      '-c',
      'ulimit -f 0; exec "$0" setup --yes',
      sandbox.path(LAUNCHER),
    ]);
    assert.equal(code, 0, stdout + stderr);
    assert.equal(readdirSync(sandbox.path('.taskbell')).includes('set-up.lock'), false);
  });

  it('leave the lock to a set-up that has taken it over', async () => {
    const sandbox = await setUpSandbox(CLAUDE);
    const lock = whileLocked(machineOf(sandbox), () => sandbox.write('.taskbell/set-up.lock', String(process.ppid)));
    assert.equal(statSync(lock).isFile(), true);
  });

  it('get past a link or a folder in the place of the lock', async () => {
    const sandbox = await setUpSandbox(CLAUDE);
    const lock = sandbox.path('.taskbell/set-up.lock');
    for (const obstruct of [() => symlinkSync('nowhere', lock), () => mkdirSync(lock)]) {
      obstruct();
      lutimesSync(lock, 0, 0);
      assert.match(await setUp(sandbox), /set up already/);
    }
  });
});
