import assert from 'node:assert/strict';
import { once } from 'node:events';
import { rmSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { claimNumbers, readClaim } from '../../core/hub/claims';
import { pathsOf } from '../../core/paths';
import { VERSION } from '../../core/version';
import { approvalOf, draftOf, yesOrNo } from '../rig/fake-hub';
import { hubClient, machineOf, sitAtDesk } from '../rig/hub-client';
import { isAlive } from '../rig/process-table';
import { releaseAs } from '../rig/releases';
import { createSandbox, type Sandbox } from '../rig/sandbox';
import { until } from '../rig/until';

const pathsIn = (sandbox: Sandbox) => pathsOf(machineOf(sandbox));
const starts = (sandbox: Sandbox) =>
  sandbox.readJsonLines(pathsIn(sandbox).hubLog).filter(({ message }) => message === 'started');

describe('the hub', function () {
  this.timeout(90_000);

  it('is one, however many clients start at once, and again after a crash', async () => {
    const sandbox = await createSandbox();
    const drafts = Array.from({ length: 10 }, (_, index) => draftOf(yesOrNo(`Question ${index}?`)));
    const askings = drafts.map((draft) => hubClient(sandbox).ask(draft));
    await Promise.all(askings.map(({ opened }) => opened));
    assert.equal(starts(sandbox).length, 1);

    await sandbox.killHub('SIGKILL');
    const desk = sitAtDesk(sandbox);
    await desk.sees('all ten questions', ({ open }) => open.length === 10);
    const choiceFor = (index: number) => [[index % 2 ? 'Yes' : 'No']];
    for (const [index, { id }] of drafts.entries())
      await desk.answer(id, { status: 'answered', answers: choiceFor(index) });
    assert.deepEqual(
      await Promise.all(askings.map(({ outcome }) => outcome)),
      drafts.map((_, index) => ({ status: 'answered', answers: choiceFor(index), surface: 'editor' })),
    );
    assert.equal(starts(sandbox).length, 2);
    assert.deepEqual(claimNumbers(pathsIn(sandbox)), [2]);
  });

  it('keeps an answer for an asker that was stopped while the hub changed', async () => {
    const sandbox = await createSandbox();
    const asker = sandbox.spawnTaskbell(['ask', 'Ship it?', '--options', 'Yes,No']);
    const desk = sitAtDesk(sandbox);
    const { id } = await desk.request();
    asker.kill('SIGSTOP');
    await desk.answer(id, { status: 'answered', answers: [['No']] });
    await sandbox.killHub('SIGKILL');
    asker.kill('SIGCONT');
    assert.equal((await asker.done).stdout, 'No\n');
  });

  it('withdraws the request of an asker that dies', async () => {
    const sandbox = await createSandbox();
    const asker = sandbox.spawnTaskbell(['ask', 'Ship it?']);
    const desk = sitAtDesk(sandbox);
    const { id } = await desk.request();
    asker.kill('SIGKILL');
    assert.equal((await desk.outcomeOf(id)).status, 'withdrawn');
  });

  it('gives way to a newer version with its requests intact, and never to an older one', async () => {
    const sandbox = await createSandbox();
    const draft = draftOf(approvalOf());
    const asking = hubClient(sandbox).ask(draft);
    await asking.opened;
    const first = sandbox.hubPid()!;
    const listWith = async (version: string) =>
      (await sandbox.run(process.execPath, [join(releaseAs(sandbox, version), 'taskbell.cjs'), 'inbox'])).stdout;

    assert.match(await listWith('0.0.1'), /rm -rf src/);
    assert.equal(sandbox.hubPid(), first);
    assert.match(await listWith('99.0.0'), /rm -rf src/);
    await until('the old hub to end', () => !isAlive(first));
    await sitAtDesk(sandbox).answer(draft.id, { status: 'denied' });
    assert.equal((await asking.outcome).status, 'denied');
    assert.deepEqual(
      starts(sandbox).map(({ version }) => version),
      [VERSION, '99.0.0'],
    );
  });

  it('stands down when its socket was cleaned away and another hub has come', async () => {
    const sandbox = await createSandbox();
    await hubClient(sandbox).snapshot();
    const first = readClaim(pathsIn(sandbox))!;
    rmSync(first.address);
    await hubClient(sandbox).snapshot();
    await until('the first hub to end', () => !isAlive(first.pid));
    assert.ok(sandbox.hubPid());
  });

  for (const home of ['plain', 'awkward', 'long'] as const) {
    it(`keeps its socket and state to the user, in a ${home} home`, async () => {
      const sandbox = await createSandbox({ home });
      const draft = draftOf(yesOrNo());
      const client = hubClient(sandbox);
      const asking = client.ask(draft);
      await asking.opened;
      const paths = pathsIn(sandbox);
      const { address } = readClaim(paths)!;
      for (const path of [paths.data, address, dirname(address), join(paths.hub, 'requests', `${draft.id}.json`)]) {
        assert.equal(statSync(path).mode & 0o077, 0, path);
      }
      asking.withdraw('done');
      await asking.outcome;
      await sandbox.killHub('SIGTERM');
      assert.equal(sandbox.exists(address), false);
    });
  }

  it('takes no call from a client that lacks the key', async () => {
    const sandbox = await createSandbox();
    const draft = draftOf(approvalOf());
    const asking = hubClient(sandbox).ask(draft);
    await asking.opened;
    const approve = {
      call: 2,
      name: 'answer',
      params: { id: draft.id, answer: { status: 'approved', scope: 'once' }, surface: 'editor' },
    };
    for (const first of ['', 'junk\n', '{"call":1,"name":"hello","params":{"key":"guess"}}\n']) {
      const socket = connect(readClaim(pathsIn(sandbox))!.address).resume();
      socket.write(`${first}${JSON.stringify(approve)}\n`);
      await once(socket, 'close');
    }
    asking.withdraw('done');
    assert.equal((await asking.outcome).status, 'withdrawn');
  });
});
