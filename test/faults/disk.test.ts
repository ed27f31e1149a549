import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readDecisions } from '../../core/logs/approvals-history';
import { logFiles } from '../../core/logs/log-file';
import { findOnPath } from '../../scripts/programs.mjs';
import { beforeCommand, fixture, HOOK, HOOK_LOG, startHook } from '../rig/hook-calls';
import { hubClient, sitAtDesk } from '../rig/hub-client';
import { skipSuite } from '../rig/programs';
import { createSandbox, ROOT, type Sandbox } from '../rig/sandbox';
import { until } from '../rig/until';
import { assertVerdict, audited, gate, hubLog, pathsIn, RISKY, stateFile, withNtfy } from './scene';

describe('a full disk', () => {
  const start = withNtfy();
  const prlimit = findOnPath('prlimit');
  before(function () {
    if (!prlimit) skipSuite(this, 'it needs prlimit, from util-linux');
  });

  /** A limit on file size binds root too. Node ignores the signal, so each write past it fails as on a full disk. */
  const limitFiles = (pid: number, bytes: number | 'unlimited') =>
    execFileSync(prlimit!, ['--pid', String(pid), `--fsize=${bytes}:`]);
  const gateWithin = (sandbox: Sandbox, bytes: number, command: string) =>
    sandbox.spawn(prlimit!, [`--fsize=${bytes}`, process.execPath, HOOK, 'claude-code', 'gate'], {
      input: JSON.stringify(beforeCommand(sandbox, command)),
    });

  it('lets no hub start: risky commands are denied with the cure, and ordinary ones pass', async () => {
    const { sandbox } = await start();
    await assertVerdict(gateWithin(sandbox, 0, RISKY), 'deny', /the disk has space/);
    await assertVerdict(gateWithin(sandbox, 0, 'ls'), 'none');
    assert.deepEqual(readdirSync(pathsIn(sandbox).hub, { recursive: true }), ['claims']);
  });

  it('under a running hub refuses new requests, keeps a tap until there is room, and still pings', async () => {
    const { sandbox, phone } = await start();
    const hook = gate(sandbox);
    const card = await phone.nextCard(RISKY);
    const hub = sandbox.hubPid()!;
    limitFiles(hub, 10);
    await assertVerdict(gate(sandbox, 'git reset --hard other'), 'deny', /Free some space/);
    await card.tap('Approve');
    await phone.nextCard('Your answer is kept');
    await startHook(sandbox, 'claude-code event', fixture('claude-code/Stop', { cwd: sandbox.project })).done;
    await phone.nextCard(/finished/);
    assert.equal(hook.result, undefined);
    limitFiles(hub, 'unlimited');
    await assertVerdict(hook, 'allow');
    assert.equal(sandbox.hubPid(), hub);
  });

  it('that leaves the hub no room for its reply to a hook doubles no ping', async () => {
    const { sandbox, phone } = await start();
    await hubClient(sandbox).snapshot();
    limitFiles(sandbox.hubPid()!, 10);
    await startHook(sandbox, 'claude-code event', fixture('claude-code/Stop', { cwd: sandbox.project })).done;
    await sandbox.taskbell(['notify', 'The end']);
    await phone.nextCard('The end');
    await phone.nextCard(/finished/);
    assert.equal(phone.cards.length, 2);
    assert.equal(sandbox.readJsonLines(HOOK_LOG)[0].result, 'reported');
  });

  it('that leaves a hook no room for its call loses no ping', async () => {
    const { sandbox, phone } = await start();
    await hubClient(sandbox).snapshot();
    const input = JSON.stringify(fixture('claude-code/Stop', { cwd: sandbox.project }));
    await sandbox.run(prlimit!, ['--fsize=0', process.execPath, HOOK, 'claude-code', 'event'], { input });
    await phone.nextCard(/finished/);
  });

  it('keeps an unsaved tap for the next hub', async () => {
    const { sandbox, phone } = await start();
    const hook = gate(sandbox);
    const card = await phone.nextCard(RISKY);
    limitFiles(sandbox.hubPid()!, 0);
    await card.tap('Approve');
    await phone.nextCard('Your answer is kept');
    await sandbox.killHub('SIGKILL');
    await assertVerdict(hook, 'allow');
  });

  it('does not reopen a withdrawn request on the next hub', async () => {
    const { sandbox } = await start();
    const hook = gate(sandbox);
    const desk = sitAtDesk(sandbox);
    const { id } = await desk.request();
    limitFiles(sandbox.hubPid()!, 0);
    hook.kill('SIGTERM');
    assert.equal((await desk.outcomeOf(id)).status, 'withdrawn');
    await sandbox.killHub('SIGKILL');
    assert.notEqual((await desk.answer(id, { status: 'approved', scope: 'session' })).result, 'accepted');
  });

  it('tells someone who answers at the terminal, and asks them again', async () => {
    const { sandbox } = await start();
    const asker = sandbox.spawnTaskbell(['test-ask']);
    await asker.waitFor('A number');
    limitFiles(sandbox.hubPid()!, 0);
    asker.write('Yes\n');
    await asker.waitFor('Free some space');
    limitFiles(sandbox.hubPid()!, 'unlimited');
    asker.write('No\n');
    assert.match((await asker.done).stdout, /Answered in the terminal:\n {2}No\n/);
  });

  it('that cuts one line of the audit log short does not hide the next', async () => {
    const sandbox = await createSandbox();
    sandbox.write(pathsIn(sandbox).rules, 'deny make *\n');
    await assertVerdict(gateWithin(sandbox, 60, 'make first'), 'deny');
    assert.equal(statSync(pathsIn(sandbox).approvalsLog).size, 60);
    await assertVerdict(gate(sandbox, 'make second'), 'deny');
    assert.deepEqual(
      readDecisions(pathsIn(sandbox), 10).map(({ command }) => command),
      ['make second'],
    );
  });
});

// Permissions do not bind root, but a file in a folder's place does.
describe('a folder that cannot be written', () => {
  const start = withNtfy();

  it('for requests: an approval counts only once it is saved', async () => {
    const { sandbox } = await start();
    const hook = gate(sandbox);
    const desk = sitAtDesk(sandbox);
    const { id } = await desk.request();
    const folder = stateFile(sandbox, 'requests');
    renameSync(folder, `${folder}-away`);
    sandbox.write(folder, '');
    const receipt = await desk.answer(id, { status: 'approved', scope: 'once' });
    assert.match(receipt.result === 'refused' ? receipt.problem : receipt.result, /make it writable/);
    await assertVerdict(gate(sandbox, 'git reset --hard other'), 'deny', /make it writable/);
    rmSync(folder);
    renameSync(`${folder}-away`, folder);
    await desk.answer(id, { status: 'denied', reason: 'second thoughts' });
    await assertVerdict(hook, 'deny', /second thoughts/);
  });

  it('for anything else: an approval still goes through', async () => {
    const { sandbox, phone } = await start();
    for (const kind of ['sessions', 'grants', 'pings', 'snooze', 'phone', 'phone-cursors', 'phone-warnings']) {
      sandbox.write(stateFile(sandbox, kind), '');
    }
    mkdirSync(pathsIn(sandbox).hubLog);
    const hook = gate(sandbox);
    await phone.tap('Approve');
    await assertVerdict(hook, 'allow');
  });
});

describe('damaged state', () => {
  const start = withNtfy();
  const KINDS = ['claims', 'requests', 'sessions', 'grants', 'pings', 'snooze', 'phone', 'phone-cursors'];
  const DAMAGE: Record<string, (text: string) => string> = {
    emptied: () => '',
    'cut short': (text) => text.slice(0, text.length / 2),
    zeroed: (text) => '\0'.repeat(text.length),
    'of another shape': () => '{"format":1,"record":[null]}',
  };

  /** One request is open on the phone and one was granted. A ping is held, since its turn left work running. */
  async function fillState() {
    const { sandbox, phone } = await start();
    const granted = gate(sandbox, 'git reset --hard granted');
    await phone.tap('This session');
    await assertVerdict(granted, 'allow');
    const desk = sitAtDesk(sandbox);
    const source = { agent: 'robot', agentName: 'Robot', cwd: sandbox.project, sessionId: 'two' };
    const event = { type: 'finished' as const, message: 'Done.', background: ['npm test'] };
    await desk.client.call('report', { source, event, overrides: {} });
    await desk.client.call('snooze', { until: Date.now() + 600_000 });
    const hook = gate(sandbox);
    const card = await phone.nextCard(RISKY);
    await desk.sees('the push', ({ phone: { pushes } }) => Object.values(pushes)[0]?.state === 'sent');
    desk.client.dispose();
    hook.kill('SIGSTOP');
    await sandbox.killHub('SIGKILL');
    const damage = (kind: string, change: (text: string) => string) => {
      const files = readdirSync(stateFile(sandbox, kind)).map((name) => stateFile(sandbox, kind, name));
      assert.ok(files.length > 0, `there are no ${kind}`);
      for (const file of files) sandbox.write(file, change(sandbox.read(file)));
    };
    return { sandbox, phone, hook, card, damage };
  }

  for (const [index, kind] of KINDS.entries()) {
    if (kind === 'requests') continue;
    const [how, change] = Object.entries(DAMAGE)[index % 4]!;
    it(`${kind} ${how}: the card on the phone still decides`, async () => {
      const { sandbox, hook, card, damage } = await fillState();
      damage(kind, change);
      await card.tap('Deny');
      hook.kill('SIGCONT');
      await assertVerdict(hook, 'deny', /phone/);
      assert.deepEqual(audited(sandbox), ['approved', 'denied']);
    });
  }

  for (const [how, change] of Object.entries(DAMAGE)) {
    it(`all of it ${how}: the request is asked anew, and the old card approves nothing`, async () => {
      const { sandbox, phone, hook, card, damage } = await fillState();
      for (const kind of KINDS) damage(kind, change);
      const halfWritten = sandbox.write(stateFile(sandbox, 'requests/abcdefgh.json.1.tmp'), '{');
      await card.tap('Approve');
      hook.kill('SIGCONT');
      await (await phone.nextCard(RISKY)).tap('Deny');
      await assertVerdict(hook, 'deny', /phone/);
      assert.ok(hubLog(sandbox).some(({ file }) => file?.includes('requests')));
      assert.equal(sandbox.exists(halfWritten), false);
    });
  }
});

describe('a log with several writers', () => {
  it('loses and mixes no line across rotations', async () => {
    const sandbox = await createSandbox();
    const [file, go] = [sandbox.path('logs/test.log'), sandbox.path('go')];
    const [writers, lines] = [4, 2000];
    const script = `
      const { appendLog } = require(${JSON.stringify(join(ROOT, 'core/logs/log-file.ts'))});
      const [file, go, writer] = process.argv.slice(1);
      console.log('ready');
      while (!require('fs').existsSync(go));
      for (let line = 0; line < ${lines}; line++) appendLog(file, { id: writer + '-' + line, text: 'x'.repeat(400) });`;
    const children = Array.from({ length: writers }, (_, writer) =>
      sandbox.spawn(process.execPath, ['-r', require.resolve('tsx/cjs'), '-e', script, file, go, String(writer)]),
    );
    await until('the writers', () => children.every(({ stdout }) => stdout));
    sandbox.write(go, '');
    await Promise.all(children.map(({ done }) => done));
    const ids = logFiles(file).flatMap((part) => sandbox.readJsonLines(part).map(({ id }) => id));
    assert.ok(logFiles(file).length >= 4);
    assert.deepEqual([ids.length, new Set(ids).size], [writers * lines, writers * lines]);
  });
});
