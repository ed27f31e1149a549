import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { readClaim } from '../../core/hub/claims';
import { hasDropBox } from '../../core/hub/drop';
import { approvalOf, draftOf } from '../rig/fake-hub';
import { fixture, HOOK_LOG, startHook } from '../rig/hook-calls';
import { hubClient, sitAtDesk } from '../rig/hub-client';
import { createSandbox, type Sandbox } from '../rig/sandbox';
import { until } from '../rig/until';
import { assertVerdict, gate, pathsIn, probed, RISKY, startProbedHub, stateFile, withNtfy } from './scene';

const drops = (sandbox: Sandbox) => readdirSync(stateFile(sandbox, 'drops'));
const dropLine = (command: string) => `${JSON.stringify({ name: 'open', params: draftOf(approvalOf(command)) })}\n`;

describe('the drop box', () => {
  before(function () {
    if (!hasDropBox(process.platform)) this.skip();
  });
  const start = withNtfy();
  const finish = (sandbox: Sandbox) =>
    startHook(sandbox, 'claude-code event', fixture('claude-code/Stop', { last_assistant_message: 'Shipped it' }));

  /** Each leaves the hub in some state, and may return what ends that state once the call lies in the box. */
  const troubles: Record<string, (sandbox: Sandbox) => Promise<(() => void) | void>> = {
    'is at rest': async () => {},
    'has stopped': (sandbox) => sandbox.killHub('SIGTERM'),
    'has crashed': (sandbox) => sandbox.killHub('SIGKILL'),
    'has lost its box': async (sandbox) => rmSync(stateFile(sandbox, 'drops'), { recursive: true }),
    'watches a box that was replaced': async (sandbox) => {
      rmSync(stateFile(sandbox, 'drops'), { recursive: true });
      mkdirSync(stateFile(sandbox, 'drops'), { recursive: true });
    },
    'is frozen for a while': async (sandbox) => {
      const pid = sandbox.hubPid()!;
      process.kill(pid, 'SIGSTOP');
      return () => process.kill(pid, 'SIGCONT');
    },
    'is killed before it takes the call': async (sandbox) => {
      const pid = sandbox.hubPid()!;
      process.kill(pid, 'SIGSTOP');
      return () => process.kill(pid, 'SIGKILL');
    },
  };

  for (const [trouble, cause] of Object.entries(troubles)) {
    async function play<T>(call: (sandbox: Sandbox) => T) {
      const scene = await start();
      await startProbedHub(scene.sandbox);
      const end = await cause(scene.sandbox);
      const hook = call(scene.sandbox);
      if (end) await until('the drop', () => drops(scene.sandbox).length).then(end);
      return { ...scene, hook };
    }

    it(`gives one ping when the hub ${trouble}`, async () => {
      const { sandbox, phone, hook } = await play(finish);
      await hook.done;
      assert.match(sandbox.readJsonLines(HOOK_LOG)[0].detail, /^sent the done ping/);
      await sandbox.taskbell(['notify', 'The end']);
      await phone.nextCard('The end');
      await phone.nextCard('Shipped it');
      assert.equal(phone.cards.length, 2);
      if (trouble !== 'has lost its box') assert.deepEqual(drops(sandbox), []);
    });

    it(`gives one card when the hub ${trouble}`, async () => {
      const { sandbox, phone, hook } = await play(gate);
      const card = await phone.nextCard(RISKY);
      assert.equal((await hubClient(sandbox).snapshot()).open.length, 1);
      await card.tap('Approve');
      await assertVerdict(hook, 'allow');
      assert.equal(phone.cards.length, 1);
    });
  }

  it('loses no ping when the hub is replaced in the middle of taking it', async () => {
    const { sandbox, phone } = await start();
    const old = await startProbedHub(sandbox, { DIE_BEFORE_STEP: 'save sessions 1', STEP_SIGNAL: 'SIGSTOP' });
    const hook = finish(sandbox);
    await until('the old hub to freeze', () => probed(sandbox).some(({ step }) => step === 'save sessions 1'));
    hook.kill('SIGSTOP');
    rmSync(readClaim(pathsIn(sandbox))!.address);
    await hubClient(sandbox).snapshot();
    old.kill('SIGCONT');
    await old.done;
    hook.kill('SIGCONT');
    await phone.nextCard('Shipped it');
  });

  it('holds a call that only its user can read, and none once the hook has been stopped', async () => {
    const sandbox = await createSandbox({ config: { APPROVALS: 1 } });
    const hub = await startProbedHub(sandbox);
    hub.kill('SIGSTOP');
    const hook = gate(sandbox);
    const name = await until('the drop', () => drops(sandbox)[0]);
    assert.equal(statSync(stateFile(sandbox, 'drops', name)).mode & 0o777, 0o600);
    hook.kill('SIGTERM');
    await assertVerdict(hook, 'deny', /stopped/);
    assert.deepEqual(drops(sandbox), []);
    hub.kill('SIGCONT');
    assert.deepEqual((await hubClient(sandbox).snapshot()).open, []);
  });

  it('shows no call that is old, junk or half written', async () => {
    const sandbox = await createSandbox();
    const desk = sitAtDesk(sandbox);
    await desk.sees('a hub', () => true);
    const leave = (name: string, text: string) => appendFileSync(stateFile(sandbox, 'drops', name), text);
    const [half, line] = [`${Date.now()}-1`, dropLine('rm -rf slow')];
    leave(half, line.slice(0, 40));
    leave(`${Date.now() - 60_000}-2`, dropLine('rm -rf old'));
    leave(`${Date.now() + 3_600_000}-3`, dropLine('rm -rf before-the-clock-was-set'));
    leave(`${Date.now()}-4`, '{"name":"retire","params":{}}\n');
    leave(`${Date.now()}-5`, '\0\xff\n');
    writeFileSync(stateFile(sandbox, 'drops', 'notes.txt'), dropLine('rm -rf nameless'));
    await until('the others to go', () => String(drops(sandbox)) === `${half},notes.txt`, {
      seen: () => drops(sandbox),
    });
    leave(half, line.slice(40));
    await desk.request();
    const { open } = await hubClient(sandbox).snapshot();
    assert.deepEqual(
      open.map(({ body }) => body.kind === 'approval' && body.command),
      ['rm -rf slow'],
    );
  });
});
