import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import fc from 'fast-check';
import { readClaim } from '../../core/hub/claims';
import { LONGEST_CALL } from '../../core/hub/connection';
import { CALLS } from '../../core/hub/protocol';
import { LIMITS } from '../../core/requests/limits';
import { approvalOf, draftOf, ORIGIN, yesOrNo } from '../rig/fake-hub';
import { beforeCommand, fixture, HOOK } from '../rig/hook-calls';
import { hubClient, sitAtDesk } from '../rig/hub-client';
import { connectMcp } from '../rig/mcp';
import { createSandbox, ROOT, type Sandbox } from '../rig/sandbox';
import { until } from '../rig/until';
import {
  assertVerdict,
  gate,
  hubStarts,
  pathsIn,
  PROBE,
  probed,
  probeEnv,
  RISKY,
  startProbedHub,
  withNtfy,
} from './scene';

const MCP = join(ROOT, 'dist/mcp.cjs');
const noise = (count: number) =>
  fc.sample(fc.uint8Array({ minLength: 1, maxLength: 2000, size: 'max' }), { seed: 1, numRuns: count });

/** A program with a small heap and 20 s of processor time, which a loaded machine does not use up. */
const capped = (...args: string[]) => [
  'sh',
  '-c',
  'ulimit -t 20; exec "$@"',
  'sh',
  process.execPath,
  '--max-old-space-size=160',
  ...args,
];

function spawnCapped(sandbox: Sandbox, args: string[], input?: string | Buffer) {
  const [command, ...rest] = capped(...args);
  return sandbox.spawn(command!, rest, { input });
}

describe('junk', () => {
  it('on the socket ends no hub and answers nothing', async () => {
    const sandbox = await createSandbox();
    const hub = await startProbedHub(sandbox);
    const hook = gate(sandbox);
    const desk = sitAtDesk(sandbox);
    const { id } = await desk.request();
    const { address, clientKey } = readClaim(pathsIn(sandbox))!;
    const hello = `${JSON.stringify({ call: 0, name: 'hello', params: { key: clientKey } })}\n`;
    const send = async (...parts: (string | Uint8Array)[]) => {
      let heard = '';
      const socket = connect(address).on('error', () => {});
      socket.on('data', (data) => (heard += data));
      for (const part of parts) socket.write(part);
      await new Promise((resolve) => socket.end().on('close', resolve));
      return heard;
    };

    const nested = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
    const lines = [...noise(20), 'GET / HTTP/1.1\r\n\r', 'null', nested, `{"call":1,"name":"open","params":${nested}}`];
    for (const line of lines) {
      assert.equal(await send(line, '\n'), '');
      await send(hello, line, '\n');
    }

    const endless = connect(address).on('error', () => {});
    endless.resume().write(hello + 'x'.repeat(LONGEST_CALL + 1));
    await until('the hub to hang up on an endless line', () => endless.destroyed);

    const names = [...Object.keys(CALLS).filter((name) => name !== 'retire'), '__proto__', 'constructor', ''];
    const value = fc.jsonValue({ maxDepth: 2 });
    const params = fc.oneof(
      value,
      fc.record({ id: fc.constantFrom(id, '../../config'), answer: value, surface: fc.constant('editor') }),
      fc.record({ source: value, event: value, body: value, overrides: value }),
    );
    const calls = fc.sample(fc.record({ call: fc.nat(), name: fc.constantFrom(...names), params }), {
      seed: 1,
      numRuns: 1000,
    });
    const heard = await send(hello, ...calls.map((call) => `${JSON.stringify(call)}\n`));
    assert.ok(heard.split('"error"').length > 700);

    assert.equal(hub.result, undefined);
    assert.deepEqual(await desk.answer(id, { status: 'denied', reason: 'still open' }), { result: 'accepted' });
    await assertVerdict(hook, 'deny', /still open/);
  });

  it("on the hook's stdin is a deny from the gate, and no error from an event", async () => {
    const sandbox = await createSandbox();
    const whole = JSON.stringify(beforeCommand(sandbox, RISKY));
    const inputs = [
      ...noise(2).map((bytes) => Buffer.from(bytes)),
      Buffer.from(whole, 'utf16le'),
      whole.slice(0, -1),
      whole + whole,
      '{"a":'.repeat(1_000_000),
      `{${'}'.repeat(LIMITS.payload - 1)}`,
    ];
    for (const input of inputs) {
      await assertVerdict(spawnCapped(sandbox, [HOOK, 'claude-code', 'gate'], input), 'deny', /could not be read/);
      await assertVerdict(spawnCapped(sandbox, [HOOK, 'claude-code', 'event'], input), 'none');
    }
  });

  it("on the MCP server's stdin costs no answer, and an endless line ends the server", async () => {
    const sandbox = await createSandbox();
    const server = spawnCapped(sandbox, [MCP]);
    const desk = sitAtDesk(sandbox);
    const ask = (id: number, question: string) => {
      const params = { name: 'ask', arguments: { questions: [{ question }] } };
      server.write(`${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params })}\n`);
      return desk.sees(question, ({ open }) => open.find(({ body }) => JSON.stringify(body).includes(question)));
    };
    const first = await ask(1, 'First?');
    const odd = [
      'null',
      '[]',
      '{"jsonrpc":"2.0","id":9,"result":{}}',
      '{"jsonrpc":"2.0","id":8,"method":"tools/call"}',
    ];
    for (const line of [...noise(50), ...odd, '['.repeat(100_000)]) {
      server.process.stdin.write(line);
      server.write('\n');
    }
    const second = await ask(2, 'Second?');
    await desk.answer(first.id, { status: 'answered', answers: [['kept']] });
    await server.waitFor('A: kept');

    server.write('x'.repeat(LIMITS.payload + 1));
    const { code, stderr } = await until('the server to end', () => server.result);
    assert.deepEqual([code, stderr], [1, 'taskbell: a message was over the limit of 16 MiB. Send less.\n']);
    assert.equal((await desk.outcomeOf(second.id)).status, 'withdrawn');
  });

  it('for a working folder, one that was removed, stops no question', async () => {
    const sandbox = await createSandbox();
    const mcp = await connectMcp(sandbox, { command: [process.execPath, MCP] });
    rmSync(sandbox.project, { recursive: true });
    const asked = mcp.call('ask', { questions: [{ question: 'Still there?' }] });
    const desk = sitAtDesk(sandbox);
    await desk.answer((await desk.request()).id, { status: 'dismissed' });
    assert.equal((await asked).structured?.status, 'dismissed');
  });
});

describe('input at a limit is taken, and one byte more is refused by name', () => {
  const start = withNtfy();
  /** Of two-byte letters, since limits count bytes. */
  const textOf = (bytes: number) => 'é'.repeat(Math.floor(bytes / 2)) + 'x'.repeat(bytes % 2);

  it('for a command, which has no remote Approve at that length', async () => {
    const { sandbox, phone } = await start();
    await startProbedHub(sandbox);
    const gateOn = (bytes: number) => {
      // Control characters are the longest on the socket, and on the screen.
      const command = `${RISKY} # `.padEnd(bytes, '\u0001');
      return spawnCapped(sandbox, [HOOK, 'claude-code', 'gate'], JSON.stringify(beforeCommand(sandbox, command)));
    };
    await assertVerdict(gateOn(LIMITS.command + 1), 'deny', /1 MiB/);
    const hook = gateOn(LIMITS.command);
    assert.deepEqual((await phone.nextCard(RISKY)).buttons, ['Deny']);
    const desk = sitAtDesk(sandbox);
    await desk.answer((await desk.request()).id, { status: 'approved', scope: 'once' });
    await assertVerdict(hook, 'allow');
    assert.equal(hubStarts(sandbox).length, 1);
  });

  it("for a hook's payload", async () => {
    const sandbox = await createSandbox();
    const gateOn = (bytes: number) => {
      const withPadding = (padding: string) => JSON.stringify({ ...beforeCommand(sandbox, 'ls'), padding });
      const input = withPadding(textOf(bytes - Buffer.byteLength(withPadding(''))));
      return spawnCapped(sandbox, [HOOK, 'claude-code', 'gate'], input);
    };
    await assertVerdict(gateOn(LIMITS.payload), 'none');
    await assertVerdict(gateOn(LIMITS.payload + 1), 'deny', /16 MiB/);
  });

  it('for each part of a question, its answer and a ping', async () => {
    const { ntfy, sandbox, phone } = await start();
    await startProbedHub(sandbox);
    const mcp = await connectMcp(sandbox, { command: capped(MCP) });
    const askWith = (sizes: Record<keyof typeof LIMITS, number>) => {
      const options = Array.from({ length: sizes.options }, (_, index) => 10 + index + textOf(sizes.option - 2));
      const question = { question: textOf(sizes.question), options, allowFreeText: true };
      const questions = Array.from({ length: sizes.questions }, () => question);
      return mcp.call('ask', { questions, context: textOf(sizes.context) });
    };
    const named = { questions: /1 to 5/, options: /is 30/, question: /16 KiB/, option: /1 KiB/, context: /256 KiB/ };
    for (const [name, limit] of Object.entries(named)) {
      assert.match((await askWith({ ...LIMITS, [name]: LIMITS[name] + 1 })).text, limit);
    }

    const asked = askWith(LIMITS);
    const desk = sitAtDesk(sandbox);
    const { id } = await desk.request();
    await desk.sees('the push', ({ phone: { pushes } }) => pushes[id]?.state === 'sent');
    assert.ok((await ntfy.events()).length <= 5);
    const answerWith = (bytes: number) =>
      desk.answer(id, { status: 'answered', answers: Array.from({ length: LIMITS.questions }, () => [textOf(bytes)]) });
    assert.match(JSON.stringify(await answerWith(LIMITS.answer + 1)), /refused.*64 KiB/);
    assert.deepEqual(await answerWith(LIMITS.answer), { result: 'accepted' });
    assert.ok((await asked).text.endsWith(`A: ${textOf(LIMITS.answer)}`));

    const notifyWith = (bytes: number) => mcp.call('notify', { message: `Ping ${textOf(bytes - 5)}` });
    assert.match((await notifyWith(LIMITS.message + 1)).text, /64 KiB/);
    await notifyWith(LIMITS.message);
    await phone.nextCard('Ping é');
    assert.equal(hubStarts(sandbox).length, 1);
  });

  it('for open requests, also on the next hub', async () => {
    const sandbox = await createSandbox();
    await startProbedHub(sandbox);
    const client = hubClient(sandbox);
    const askings = Array.from({ length: LIMITS.openRequests }, () => client.ask(draftOf(yesOrNo())));
    await Promise.all(askings.map(({ opened }) => opened));
    await assertVerdict(gate(sandbox), 'deny', /1000 requests are open/);
    await sandbox.killHub('SIGKILL');
    await assertVerdict(gate(sandbox), 'deny', /1000 requests are open/);
    for (const { withdraw } of askings) withdraw('done');
    for (const { outcome } of askings) assert.deepEqual(await outcome, { status: 'withdrawn', reason: 'done' });
  });

  it("for one call on the socket, and the client's other requests stay open", async () => {
    const sandbox = await createSandbox();
    const client = hubClient(sandbox);
    const draft = draftOf(approvalOf());
    const asking = client.ask(draft);
    await asking.opened;
    const huge = draftOf(yesOrNo(), { source: { ...ORIGIN, sessionId: 'x'.repeat(2 * LONGEST_CALL) } });
    await assert.rejects(client.ask(huge).outcome, /8 MiB/);
    await client.call('answer', { id: draft.id, answer: { status: 'denied' }, surface: 'editor' });
    assert.equal((await asking.outcome).status, 'denied');
  });
});

describe('with no topic', () => {
  it('no program reaches for the network, until one is set', async () => {
    const sandbox = await createSandbox({ config: { PHONE_DELAY: 0 } });
    await startProbedHub(sandbox);
    Object.assign(sandbox.env, probeEnv(sandbox), { NODE_OPTIONS: `--require ${JSON.stringify(PROBE)}` });
    const desk = sitAtDesk(sandbox);
    const hook = gate(sandbox);
    await desk.answer((await desk.request()).id, { status: 'approved', scope: 'once' });
    await assertVerdict(hook, 'allow');
    const input = JSON.stringify(fixture('claude-code/Stop', { cwd: sandbox.project }));
    await sandbox.run(process.execPath, [HOOK, 'claude-code', 'event'], { input });
    await (await connectMcp(sandbox)).call('notify', { message: 'Hello' });
    await sandbox.taskbell(['test-ask'], { input: 'Yes\n' });
    for (const command of ['test-notify', 'inbox', 'doctor']) await sandbox.taskbell([command]);
    assert.deepEqual(probed(sandbox), []);

    sandbox.writeConfig({ NTFY_TOPIC: 'now-set' });
    await sandbox.taskbell(['test-notify']);
    assert.ok(probed(sandbox).some(({ reached }) => reached === new URL(sandbox.deadServer).host));
  });
});
