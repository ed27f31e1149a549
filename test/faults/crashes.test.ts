import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname } from 'node:path';
import { claimNumbers, readClaim } from '../../core/hub/claims';
import { questionBody } from '../../core/requests/questions';
import { closeScope, onCleanup, openScope } from '../rig/cleanup';
import { draftOf } from '../rig/fake-hub';
import { hubClient } from '../rig/hub-client';
import { startNtfy, STOCK_LIMITS } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { createSandbox } from '../rig/sandbox';
import { until } from '../rig/until';
import {
  assertVerdict,
  audited,
  gate,
  hubStarts,
  pathsIn,
  probed,
  RISKY,
  startProbedHub,
  stateFile,
  withNtfy,
} from './scene';

describe('a hub that is killed', function () {
  this.timeout(180_000);
  const start = withNtfy();
  type Scene = Awaited<ReturnType<typeof start>>;

  /** Plays the story once for each step that the hub takes in it, with a SIGKILL just before that step. */
  async function killAtEachStep(story: (scene: Scene) => Promise<void>) {
    const play = async (fatalStep: string): Promise<string[]> => {
      openScope();
      try {
        const scene = await start();
        await startProbedHub(scene.sandbox, { DIE_BEFORE_STEP: fatalStep });
        await story(scene);
        return probed(scene.sandbox).flatMap(({ step }) => step ?? []);
      } catch (cause) {
        throw new Error(`Killed before step "${fatalStep}"`, { cause });
      } finally {
        await closeScope();
      }
    };
    const killedBefore: string[] = [];
    for (const step of await play('none')) {
      if ((await play(step)).at(-1) === step) killedBefore.push(step);
    }
    return killedBefore;
  }

  it('at each step of an approval runs nothing early, and loses no tap', async () => {
    const steps = await killAtEachStep(async ({ sandbox, phone }) => {
      const hook = gate(sandbox);
      const card = await phone.nextCard(RISKY);
      assert.equal(hook.result, undefined);
      await card.tap('Approve');
      await assertVerdict(hook, 'allow', /Approved from the phone/);
      assert.deepEqual(audited(sandbox), ['approved']);
      // Any later use of TaskBell starts the hub that owes the phone its receipt.
      await hubClient(sandbox).snapshot();
      await until('the outcome on every card', () => phone.cards.every(({ text }) => text.includes('Approved')), {
        seen: () => phone.cards.map(({ text }) => text),
      });
      assert.equal(phone.cards.length, 1);
    });
    for (const step of [
      'claim',
      'take a drop',
      'save requests',
      'save phone',
      'save phone-cursors',
      'send to ntfy',
      'reply',
    ]) {
      assert.ok(steps.includes(`${step} 1`), `${step} is not among ${steps.join(', ')}`);
    }
  });

  it('at each step of two questions gives each its own answer', async () => {
    const body = questionBody(['First?', 'Second?'].map((question) => ({ question, options: ['Left', 'Right'] })));
    const steps = await killAtEachStep(async ({ sandbox, phone }) => {
      const { outcome } = hubClient(sandbox).ask(draftOf(body));
      await (await phone.nextCard('First?')).tap('Right');
      await (await phone.nextCard('Second?')).tap('Left');
      assert.deepEqual(await outcome, { status: 'answered', answers: [['Right'], ['Left']], surface: 'phone' });
    });
    assert.ok(steps.length > 12, steps.join(', '));
  });

  for (const [first, second, decision] of [
    ['Approve', 'Deny', 'allow'],
    ['Deny', 'Approve', 'deny'],
  ] as const) {
    it(`counts the first of two taps sent while none runs: ${first}`, async () => {
      const { sandbox, phone } = await start();
      const hook = gate(sandbox);
      const card = await phone.nextCard(RISKY);
      // A hook that is awake would start the next hub at once.
      hook.kill('SIGSTOP');
      await sandbox.killHub('SIGKILL');
      await card.tap(first);
      await card.tap(second);
      assert.equal(sandbox.hubPid(), undefined);
      hook.kill('SIGCONT');
      await assertVerdict(hook, decision, /phone/);
      await phone.nextCard('That reply changed nothing');
    });
  }

  it('with its asker lets the old card approve no later call of the same command', async () => {
    const { sandbox, phone } = await start();
    const first = gate(sandbox);
    const old = await phone.nextCard(RISKY);
    first.kill('SIGSTOP');
    await sandbox.killHub('SIGKILL');
    await first.stop();
    await old.tap('Approve');
    const second = gate(sandbox);
    await (await phone.nextCard((card) => card.sequenceId !== old.sequenceId && card.buttons.length > 0)).tap('Deny');
    await assertVerdict(second, 'deny', /phone/);
  });

  for (const leftover of ['socket', 'plain file', 'stranger'] as const) {
    it(`is replaced when a ${leftover} is at its address, and its pid is in use again`, async () => {
      const { sandbox, phone } = await start();
      await startProbedHub(sandbox);
      const claim = readClaim(pathsIn(sandbox))!;
      await sandbox.killHub('SIGKILL');
      sandbox.write(stateFile(sandbox, 'claims/1'), { ...claim, pid: process.pid });
      if (leftover !== 'socket') rmSync(claim.address);
      if (leftover === 'plain file') sandbox.write(claim.address, 'junk');
      if (leftover === 'stranger') {
        const approval = { key: 'guess', status: 'approved', scope: 'once', surface: 'editor' };
        const stranger = createServer((socket) => {
          let call = 0;
          socket.on('data', () => socket.write(`${JSON.stringify({ call: ++call, result: approval })}\n`));
          socket.on('error', () => {});
        }).listen(claim.address);
        onCleanup(() => stranger.close());
      }
      const hook = gate(sandbox);
      await phone.tap('Deny');
      await assertVerdict(hook, 'deny', /phone/);
      assert.deepEqual(claimNumbers(pathsIn(sandbox)), [2]);
      assert.equal(sandbox.exists(claim.address), false);
    });
  }

  it('in a very long home is resumed, and neither hub leaves its socket folder behind', async () => {
    const { sandbox, phone } = await start({}, 'long');
    const socketFolder = () => dirname(readClaim(pathsIn(sandbox))!.address);
    const hook = gate(sandbox);
    const card = await phone.nextCard(RISKY);
    const folders = [socketFolder()];
    await sandbox.killHub('SIGKILL');
    await card.tap('Approve');
    await assertVerdict(hook, 'allow');
    folders.push(socketFolder());
    assert.equal(readdirSync(socketFolder()).length, 1);
    await sandbox.killHub('SIGTERM');
    assert.deepEqual(
      folders.map((folder) => sandbox.exists(folder)),
      [false, false],
    );
  });

  it('under twelve hooks that started at once, on stock limits, gives each its own verdict', async () => {
    const ntfy = await startNtfy({ config: STOCK_LIMITS });
    const [sandbox, phone] = await Promise.all([createSandbox({ config: ntfy.config }), startPhone(ntfy)]);
    const commands = Array.from({ length: 12 }, (_, index) => `git reset --hard topic-${index}-x`);
    const hooks = commands.map((command) => gate(sandbox, command));
    const cards = await Promise.all(commands.map((command) => phone.nextCard(command, 60_000)));
    assert.equal(hubStarts(sandbox).length, 1);
    for (const [index, card] of cards.entries()) {
      if (index === 6) await sandbox.killHub('SIGKILL');
      await card.tap(index % 3 ? 'Approve' : 'Deny');
    }
    await Promise.all(hooks.map((hook, index) => assertVerdict(hook, index % 3 ? 'allow' : 'deny', /phone/)));
    assert.equal(hubStarts(sandbox).length, 2);
    assert.equal(audited(sandbox).length, 12);
    await until('the losers of the election to end', () => sandbox.processes().length <= 1);
  });
});
