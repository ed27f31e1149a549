// Hubs that are alive but should no longer act: superseded, stopped, asleep or idle.
import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readClaim } from '../../core/hub/claims';
import { hostHub } from '../../core/hub/hub';
import { VERSION } from '../../core/version';
import { onCleanup } from '../rig/cleanup';
import { approvalOf, draftOf, FakeClock, ORIGIN, yesOrNo } from '../rig/fake-hub';
import { hubClient, machineOf, sitAtDesk } from '../rig/hub-client';
import { connectMcp } from '../rig/mcp';
import { releaseAs } from '../rig/releases';
import { createSandbox } from '../rig/sandbox';
import { until } from '../rig/until';
import { TOKENS } from '../unit/secrets/samples';
import {
  assertVerdict,
  audited,
  gate,
  hubLog,
  hubStarts,
  pathsIn,
  RISKY,
  startProbedHub,
  stateFile,
  withNtfy,
} from './scene';

const MINUTE = 60_000;

describe('a hub whose program has been deleted, as an old extension is after an update', () => {
  const start = withNtfy();

  it('still masks a token and sends the card', async () => {
    const { sandbox, phone } = await start();
    const release = releaseAs(sandbox, VERSION);
    const hub = await require(join(release, 'hub.cjs')).hostHub(machineOf(sandbox), 'editor');
    onCleanup(() => hub.stop('the test is over'));
    rmSync(release, { recursive: true });
    gate(sandbox, `${RISKY} ${TOKENS.github}`);
    await phone.nextCard(`${RISKY} ‹masked›`);
  });
});

describe('two versions at once', () => {
  const start = withNtfy();

  it("share the newer one's hub, and each card stays valid through the upgrade and a crash", async () => {
    const { sandbox, phone } = await start();
    const older = gate(sandbox, 'git reset --hard older');
    const olderCard = await phone.nextCard('--hard older');
    const newer = gate(sandbox, 'git reset --hard newer', join(releaseAs(sandbox, '99.0.0'), 'hook.cjs'));
    const newerCard = await phone.nextCard('--hard newer');
    assert.deepEqual(
      hubStarts(sandbox).map(({ version }) => version),
      [VERSION, '99.0.0'],
    );
    await sandbox.killHub('SIGKILL');
    await olderCard.tap('Approve');
    await newerCard.tap('Deny');
    await assertVerdict(older, 'allow');
    await assertVerdict(newer, 'deny', /phone/);
    await until('one hub', () => sandbox.processes().length === 1, { seen: () => sandbox.processes() });
  });

  it('refuse no call that is under way during the upgrade', async () => {
    const sandbox = await createSandbox();
    const newer = releaseAs(sandbox, '99.0.0');
    const client = hubClient(sandbox);
    const old = await startProbedHub(sandbox);
    const first = draftOf(approvalOf());
    const asking = client.ask(first);
    await asking.opened;
    // These two wait in the old hub's socket, ahead of the news that it has lost its seat.
    old.kill('SIGSTOP');
    const receipt = client.call('answer', { id: first.id, answer: { status: 'denied' }, surface: 'editor' });
    const second = client.ask(draftOf(yesOrNo()));
    await new Promise(setImmediate);
    rmSync(readClaim(pathsIn(sandbox))!.address);
    await hubClient(sandbox, newer).snapshot();
    old.kill('SIGCONT');
    assert.deepEqual(await receipt, { result: 'accepted' });
    assert.equal((await asking.outcome).status, 'denied');
    second.withdraw('done');
    assert.equal((await second.outcome).status, 'withdrawn');
  });

  it("leave each other's records in place", async () => {
    const sandbox = await createSandbox();
    const file = sandbox.write(stateFile(sandbox, 'requests/fromlater.json'), { format: 2, record: {} });
    await hubClient(sandbox).snapshot();
    assert.ok(sandbox.exists(file));
  });
});

describe('a hub that stands still', () => {
  const start = withNtfy();

  it('takes no approval after a sleep past the deadline, though the tap is waiting when it wakes', async () => {
    const { sandbox, phone } = await start({ GATE_TIMEOUT: 4 });
    const hub = await startProbedHub(sandbox);
    const hook = gate(sandbox);
    const card = await phone.nextCard(RISKY);
    const { expiresAt } = await sitAtDesk(sandbox).request();
    for (const sleeper of [hub, hook]) sleeper.kill('SIGSTOP');
    await until('the deadline', () => Date.now() > expiresAt);
    await card.tap('Approve');
    for (const sleeper of [hub, hook]) sleeper.kill('SIGCONT');
    await assertVerdict(hook, 'deny');
    await phone.nextCard('Too late');
    assert.ok(!audited(sandbox).includes('approved'));
  });

  it('holds a question no longer than its time, and lets no second hub start', async () => {
    const sandbox = await createSandbox({ config: { ASK_TIMEOUT: 3 } });
    const hub = await startProbedHub(sandbox);
    const mcp = await connectMcp(sandbox);
    const asked = mcp.call('ask', { questions: [{ question: 'Ship it?' }] });
    await sitAtDesk(sandbox).request();
    hub.kill('SIGSTOP');
    const hook = gate(sandbox);
    assert.equal((await asked).structured?.status, 'expired');
    await assertVerdict(hook, 'deny', new RegExp(`process ${hub.pid}\\) does not reply`));
    assert.equal(hubStarts(sandbox).length, 1);
  });

  it('stands down if its folder was removed meanwhile, though the next claim has the same number', async () => {
    const sandbox = await createSandbox();
    const first = await startProbedHub(sandbox);
    first.kill('SIGSTOP');
    rmSync(pathsIn(sandbox).data, { recursive: true });
    const second = await startProbedHub(sandbox);
    assert.deepEqual(readdirSync(stateFile(sandbox, 'claims')), ['1']);
    first.kill('SIGCONT');
    await until('the first hub to end', () => first.result, { timeoutMs: 10_000 });
    assert.equal(sandbox.hubPid(), second.pid);
  });
});

describe('an idle hub', () => {
  async function start(host: 'detached' | 'editor' = 'detached') {
    const sandbox = await createSandbox();
    const clock = new FakeClock(Date.now());
    const hub = (await hostHub(machineOf(sandbox), host, clock))!;
    onCleanup(() => hub.stop('the test ended'));
    const hasLeft = () => hubLog(sandbox).some(({ message }) => message === 'stopped: it was idle');
    const assertLeavesAfterTenMinutes = () => {
      clock.advance(10 * MINUTE - 1000);
      assert.equal(hasLeft(), false);
      clock.advance(1000);
      assert.equal(hasLeft(), true);
    };
    return { sandbox, clock, client: hubClient(sandbox), hasLeft, assertLeavesAfterTenMinutes };
  }

  it('leaves after ten minutes, and takes its socket along', async () => {
    const { sandbox, assertLeavesAfterTenMinutes } = await start();
    assertLeavesAfterTenMinutes();
    assert.equal(sandbox.exists(readClaim(pathsIn(sandbox))!.address), false);
  });

  it('stays while a request is open, and counts from its end', async () => {
    const { clock, client, assertLeavesAfterTenMinutes } = await start();
    const asking = client.ask(draftOf(yesOrNo(), { expiresAt: clock.now() + 60 * MINUTE }));
    await asking.opened;
    clock.advance(35 * MINUTE);
    asking.withdraw('done');
    await asking.outcome;
    assertLeavesAfterTenMinutes();
  });

  it('stays while a session lives, and counts from its end', async () => {
    const { clock, client, assertLeavesAfterTenMinutes } = await start();
    const source = { ...ORIGIN, pid: process.pid };
    await client.call('report', { source, event: { type: 'started' }, overrides: {} });
    clock.advance(35 * MINUTE);
    await client.call('report', { source, event: { type: 'ended' }, overrides: {} });
    assertLeavesAfterTenMinutes();
  });

  it('stays in an editor', async () => {
    const { clock, hasLeft } = await start('editor');
    clock.advance(60 * MINUTE);
    assert.equal(hasLeft(), false);
  });
});
