import assert from 'node:assert/strict';
import { LIMITS } from '../core/requests/limits';
import { questionBody } from '../core/requests/questions';
import { closeScope, openScope } from '../test/rig/cleanup';
import { approvalOf, draftOf } from '../test/rig/fake-hub';
import { HOOK_LOG } from '../test/rig/hook-calls';
import { type Ntfy, startNtfy } from '../test/rig/ntfy';
import { pick, RISKY } from './commands';
import { install, type Product } from './product';
import { durationOf, medians } from './stopwatch';
import { buttonOf, type NextCard, subscribe, tap } from './subscriber';
import { ms, printRow } from './table';

const KIB = 1024;
const ROUNDS = 3;
const FORCE_PUSH = 'git push --force origin main';

/** Each input at a sixteenth of its limit, a quarter, and the whole. */
export async function measureScale(): Promise<void> {
  const ntfy = await startNtfy();
  const product = await install(ntfy, { GATE_TIMEOUT: 30 });
  const nextCard = await subscribe(ntfy, product.topic);
  const inKib = (bytes: number) => `${bytes / KIB} KiB`;

  const fileWrite = (bytes: number) => `cat > notes.md <<'END'\n${fill(bytes - 64, proseLine)}END`;
  await scale('Command that writes a file', LIMITS.command, inKib, (bytes) => pass(product, fileWrite(bytes)));
  const script = (bytes: number) => fill(bytes - 64, (line) => `grep -n "item ${line}" src/a${line}.ts | head -3`);
  // From about 4,000 calls on, the gate stops reading and asks. A risky first line makes every size ask.
  await scale('Script of many lines to push', LIMITS.command, inKib, (bytes) =>
    deny(
      product,
      nextCard,
      `${FORCE_PUSH}
${script(bytes)}`,
    ),
  );
  await scale('The same, risky, to push', LIMITS.command, inKib, (bytes) =>
    deny(product, nextCard, `${fileWrite(bytes)}\n${FORCE_PUSH}`),
  );
  await scale('Context to push', LIMITS.context, inKib, (bytes) => ask(product, nextCard, fill(bytes, proseLine)));
  await scale('Transcript to push', 50 * KIB * KIB, inKib, (bytes) => fail(product, nextCard, bytes));
  await scale('Open requests, all pushed', LIMITS.openRequests, String, (count) => openMany(ntfy, count));
}

/** Cost may grow as the input does. The verdict is on the whole range, since one linear step is a coin toss. */
async function scale(
  what: string,
  limit: number,
  name: (size: number) => string,
  time: (size: number) => Promise<number>,
) {
  let first: number | undefined;
  for (const size of [limit >> 4, limit >> 2, limit]) {
    const [duration] = await medians(ROUNDS, async () => [await time(size)]);
    first ??= duration!;
    const growth = duration! / first;
    const target = size === limit ? { value: growth, atMost: 16, unit: 'x' } : undefined;
    printRow(`${what}: ${name(size)}`, ms(duration!), `${growth.toFixed(1)}x the smallest`, target);
  }
}

async function pass(product: Product, command: string): Promise<number> {
  const duration = await durationOf(product.gate(command));
  assert.equal(product.sandbox.readJsonLines(HOOK_LOG).at(-1).detail, 'an ordinary command');
  return duration;
}

async function deny(product: Product, nextCard: NextCard, command: string): Promise<number> {
  const arrival = nextCard((card) => buttonOf(card, 'Deny'));
  const run = product.gate(command);
  const { card, at } = await arrival;
  tap(card, 'Deny');
  await run.ended;
  return at - run.began;
}

async function ask(product: Product, nextCard: NextCard, context: string): Promise<number> {
  const arrival = nextCard((card) => buttonOf(card, 'Yes'));
  const began = performance.now();
  const body = questionBody([{ question: 'Go on?', options: ['Yes', 'No'] }], context);
  const { outcome } = product.client().ask(draftOf(body));
  const { card, at } = await arrival;
  tap(card, 'Yes');
  assert.equal((await outcome).status, 'answered');
  return at - began;
}

/** A headless run that ends in an API error, which only the last line of its transcript tells. */
async function fail(product: Product, nextCard: NextCard, bytes: number): Promise<number> {
  const id = `session-${Date.now()}`;
  const session = { session_id: id, transcript_path: product.sandbox.path('../transcript.jsonl') };
  await product.hook('UserPromptSubmit', session).ended;
  const said = (text: string) => ({ timestamp: new Date(), message: { content: [{ type: 'text', text }] } });
  const line = `${JSON.stringify(said(fill(KIB, proseLine)))}\n`;
  const error = JSON.stringify({ ...said(`Overloaded in ${id}`), isApiErrorMessage: true });
  product.sandbox.write(session.transcript_path, `${line.repeat(bytes / line.length)}${error}\n`);
  const arrival = nextCard((card) => card.message?.includes(id));
  const run = product.hook('SessionEnd', session);
  await run.ended;
  return (await arrival).at - run.began;
}

/** On a hub and topic of its own, which no earlier sample's receipts keep busy. */
async function openMany(ntfy: Ntfy, count: number): Promise<number> {
  openScope();
  try {
    const product = await install(ntfy);
    const [client, nextCard] = [product.client(), await subscribe(ntfy, product.topic)];
    await product.command('notify', 'Starting the hub.').ended;
    let seen = 0;
    const lastArrival = nextCard((card) => buttonOf(card, 'Deny') && ++seen === count);
    const began = performance.now();
    for (let round = 0; round < count; round++) {
      client.ask(draftOf(approvalOf(pick(RISKY, round)))).outcome.catch(() => {});
    }
    return (await lastArrival).at - began;
  } finally {
    await closeScope();
  }
}

function proseLine(line: number): string {
  return `Step ${line}: run \`npm test\` in "$HOME/shop" (see docs/${line}.md), and don't go on until it passes.`;
}

/** Whole lines, up to that many bytes. */
function fill(bytes: number, lineAt: (line: number) => string): string {
  let text = '';
  for (let line = 0, size = 0; ; line++) {
    const next = `${lineAt(line)}\n`;
    size += Buffer.byteLength(next);
    if (size > bytes) return text;
    text += next;
  }
}
