import assert from 'node:assert/strict';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOOK_LOG } from '../test/rig/hook-calls';
import { listen } from '../test/rig/loopback';
import { startNtfy } from '../test/rig/ntfy';
import { ORDINARY, pick, RISKY } from './commands';
import { install, type Product } from './product';
import { compare, durationOf } from './stopwatch';
import { buttonOf, type NextCard, subscribe, tap } from './subscriber';

const ROUNDS = 50;
const COLD_ROUNDS = 20;
/** Nobody taps sooner, and by then the hook and the hub are both at rest. */
const READING_MS = 100;

/** From a hook to the phone, and back. */
export async function measurePushes(): Promise<void> {
  const ntfy = await startNtfy();
  const product = await install(ntfy);
  const { sandbox } = product;
  const nextCard = await subscribe(ntfy, product.topic);

  // As in real use, the gate's code cache comes from an ordinary command.
  await product.gate(pick(ORDINARY, 0)).ended;

  const done = { what: 'Done hook start to push', atMost: 1.6 };
  const returns = { what: 'Done hook returns', atMost: 1.6 };
  await compare(sandbox, ROUNDS, [done, returns], (round) => finish(product, nextCard, `Turn ${round} is over.`));

  const risky = { what: 'Risky command to push', atMost: 1.6 };
  const tapped = { what: 'Tap to hook exit', atMost: 0.7 };
  await compare(sandbox, ROUNDS, [risky, tapped], (round) => approve(product, nextCard, pick(RISKY, round)));

  await compare(sandbox, COLD_ROUNDS, [{ what: `${done.what}, hub not running`, atMost: 4 }], async (round) => {
    await sandbox.killHub('SIGTERM');
    return finish(product, nextCard, `Cold turn ${round} is over.`);
  });
  await compare(sandbox, COLD_ROUNDS, [{ what: `${risky.what}, hub not running`, atMost: 4 }], async (round) => {
    await sandbox.killHub('SIGTERM');
    return approve(product, nextCard, pick(RISKY, round));
  });

  sandbox.writeConfig({
    NTFY_SERVER: await listen(createServer((neverAnswered) => neverAnswered.on('error', () => {}))),
  });
  await compare(sandbox, ROUNDS, [{ ...returns, what: `${returns.what}, ntfy unreachable` }], async () => {
    const duration = await durationOf(product.hook('Stop'));
    assert.equal(sandbox.readJsonLines(HOOK_LOG).at(-1).result, 'reported');
    return [duration];
  });
}

async function finish(product: Product, nextCard: NextCard, message: string): Promise<number[]> {
  const arrival = nextCard((card) => card.message?.includes(message));
  const run = product.hook('Stop', { last_assistant_message: message });
  return [(await arrival).at - run.began, await durationOf(run)];
}

/** The time to the push, and that from the tap to the hook's exit. */
export async function approve(product: Product, nextCard: NextCard, command: string): Promise<number[]> {
  const arrival = nextCard((card) => buttonOf(card, 'Deny'));
  const run = product.gate(command);
  const { card, at } = await arrival;
  await sleep(READING_MS);
  // A command with a secret in it may have no remote Approve.
  const [label, verdict] = buttonOf(card, 'Approve') ? ['Approve', /"allow"/] : ['Deny', /"deny"/];
  const tappedAt = tap(card, label);
  const endedAt = await run.ended;
  assert.match(run.child.stdout, verdict);
  return [at - run.began, endedAt - tappedAt];
}
