import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { questionBody } from '../../core/requests/questions';
import { approvalOf, yesOrNo } from '../rig/fake-hub';
import { startFaultProxy } from '../rig/fault-proxy';
import { listen } from '../rig/loopback';
import { CACHE_BATCHING, type NtfyOptions, STOCK_LIMITS, startNtfy } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { needs } from '../rig/programs';
import { type Config, createSandbox } from '../rig/sandbox';
import { until } from '../rig/until';
import { APPROVED, answered, codeOn, openDesk, titled } from './desk';

/** The desk reaches ntfy under a sub-path of a proxy, and so do the buttons. */
async function behindProxy(options?: NtfyOptions, config: Config = {}) {
  const ntfy = await startNtfy(options);
  const proxy = await startFaultProxy(ntfy.url, { subPath: '/push' });
  const [desk, phone] = await Promise.all([
    openDesk(ntfy, { NTFY_SERVER: proxy.url, PHONE_OS: 'android', ...config }),
    startPhone(ntfy),
  ]);
  return { ntfy, proxy, desk, phone };
}

/** Stands in for an older server, which stores a message otherwise than it was sent. */
async function behindRewriter(rewrite: (fields: { message: string }) => Record<string, unknown>) {
  const rig = await behindProxy();
  const rewriter = createServer((request, response) => {
    if (request.url !== '/push/') return void rig.proxy.serve(request, response).catch(() => {});
    json(request)
      .then((fields) => rig.ntfy.publish(rewrite(fields as { message: string })))
      .then(
        (stored) => response.end(JSON.stringify(stored)),
        () => response.destroy(),
      );
  });
  rig.desk.sandbox.writeConfig({ NTFY_SERVER: `${await listen(rewriter)}/push` });
  return rig;
}

describe('the phone, when things fail', () => {
  needs('ntfy');

  it('retries while ntfy is down at the start, and outlasts a restart mid-wait', async () => {
    const ntfy = await startNtfy();
    const [desk, phone] = await Promise.all([openDesk(ntfy), startPhone(ntfy)]);
    await ntfy.stop();
    const asking = desk.ask(approvalOf());
    assert.match((await desk.pushIs(asking.id, 'failed')).cause!, /Cannot reach 127.0.0.1:\d+ \(ECONNREFUSED\)/);
    await ntfy.start();
    const card = await phone.nextCard('rm -rf src');
    await ntfy.restart();
    await card.tap('Approve');
    assert.deepEqual(await asking.outcome, APPROVED);
  });

  it('notices a stream that has gone silent, and replays what it missed', async () => {
    const { proxy, desk, phone } = await behindProxy();
    const first = desk.ask(yesOrNo('Before the silence?'));
    await desk.pushIs(first.id, 'sent');
    const hasCaughtUp = () => proxy.requests.some(({ path }) => path.includes('poll=1')) && proxy.openStreams === 1;
    await until('the look at the cache that follows each connection', hasCaughtUp);
    proxy.silenceStreams();
    await phone.tap('Yes');
    const second = desk.ask(approvalOf());
    await phone.tap('Approve');
    assert.deepEqual(await Promise.all([first.outcome, second.outcome]), [answered(['Yes']), APPROVED]);
  });

  it('says "sending" until a slow server has taken the card, and gives that card its outcome', async () => {
    const { proxy, desk, phone } = await behindProxy();
    proxy.fault = ({ method }) => (method === 'POST' ? { delayMs: 1500 } : undefined);
    const asking = desk.ask(approvalOf());
    await until('the post', () => proxy.requests.some(({ method }) => method === 'POST'));
    await desk.pushIs(asking.id, 'sending');
    await desk.answer(asking.id, { status: 'denied' });
    await phone.nextCard('Denied in the editor');
    assert.deepEqual(
      phone.cards.map(({ buttons }) => buttons),
      [[]],
    );
  });

  for (const [status, cause] of [
    [500, /in trouble \(500\)/],
    [429, /limiting requests/],
  ] as const) {
    it(`shows a ${status} at the desk and gets through once it ends`, async () => {
      const { proxy, desk, phone } = await behindProxy();
      proxy.fault = ({ method }) => (method === 'POST' ? { status } : undefined);
      const asking = desk.ask(approvalOf());
      assert.match((await desk.pushIs(asking.id, 'failed')).cause!, cause);
      proxy.fault = undefined;
      await phone.tap('Approve');
      assert.deepEqual(await asking.outcome, APPROVED);
    });
  }

  it('tries a wrong token once, and a corrected one at once', async () => {
    const { ntfy, proxy, desk, phone } = await behindProxy({ protected: true }, { NTFY_TOKEN: `tk_${'x'.repeat(29)}` });
    const asking = desk.ask(approvalOf());
    assert.match((await desk.pushIs(asking.id, 'failed')).cause!, /refused the login \(401\)\. Set NTFY_TOKEN/);
    desk.sandbox.writeConfig({ NTFY_TOKEN: ntfy.token! });
    await phone.tap('Approve');
    assert.deepEqual(await asking.outcome, APPROVED);
    assert.equal(proxy.requests.filter(({ headers }) => headers.authorization?.includes('xxxx')).length, 1);
  });

  it('follows no redirect', async () => {
    const { ntfy, proxy, desk } = await behindProxy({}, { NTFY_TOKEN: 'tk_private' });
    const elsewhere = await startFaultProxy(ntfy.url);
    proxy.fault = { status: 307, headers: { Location: elsewhere.url } };
    assert.match((await desk.pushIs(desk.ask(yesOrNo()).id, 'failed')).cause!, /redirects elsewhere/);
    assert.deepEqual(elsewhere.requests, []);
  });

  it('sends nothing without a topic, with an invalid setting or with ENCRYPT, and says why', async () => {
    const { ntfy, proxy, desk, phone } = await behindProxy({}, { NTFY_TOPIC: '' });
    const asking = desk.ask(approvalOf());
    await desk.sees('no push', ({ open, phone }) => open.length === 1 && phone.state === 'off');
    for (const [ENCRYPT, why] of [
      ['maybe', /ENCRYPT in .* must be/],
      ['1', /set ANSWER_URL/],
    ] as const) {
      desk.sandbox.writeConfig({ NTFY_TOPIC: ntfy.topic, ENCRYPT });
      await desk.sees(
        'the cause',
        ({ phone }) => why.test(phone.detail) && why.test(phone.pushes[asking.id]?.cause ?? ''),
      );
    }
    assert.equal((await desk.sandbox.taskbell(['test-notify'])).code, 1);
    assert.deepEqual(proxy.requests, []);
    desk.sandbox.writeConfig({ ENCRYPT: 0 });
    await phone.tap('Approve');
    assert.deepEqual(await asking.outcome, APPROVED);
  });

  it('resumes mid-request on the next hub, with the same card, across the batching gap', async () => {
    const { proxy, desk, phone } = await behindProxy({ config: CACHE_BATCHING });
    const asking = desk.ask(questionBody([{ question: 'One?', options: ['Yes', 'No'] }, { question: 'Two?' }]));
    await phone.tap('No');
    const card = await phone.nextCard('Two?');
    await phone.nextCard('Answered from the phone');
    await desk.pushIs(asking.id, 'sent');
    // The reply comes while no hub listens, and is not yet in the cache when the next one does.
    proxy.fault = ({ path }) => (path.includes('/json') ? { delayMs: 300 } : undefined);
    await desk.sandbox.killHub('SIGKILL');
    await phone.type(`${codeOn(card)} still here`);
    assert.deepEqual(await asking.outcome, answered(['No'], ['still here']));
    await phone.nextCard('No / still here');
    assert.equal(phone.events.filter(({ priority }) => priority === 4).length, 2);
    assert.deepEqual(titled(phone.events, 'That reply changed nothing'), []);
  });

  it('serves twelve agents at once within the stock limits, on one stream', async () => {
    const { proxy, desk, phone } = await behindProxy({ config: STOCK_LIMITS });
    const names = Array.from({ length: 12 }, (_, index) => `folder-${index}.d`);
    const askings = names.map((name) => desk.ask(approvalOf(`rm -rf ${name}`), {}, { sessionId: name }));
    const labelOf = (index: number) => (index % 2 ? 'Approve' : 'Deny');
    await Promise.all(names.map(async (name, index) => (await phone.nextCard(name)).tap(labelOf(index))));
    assert.deepEqual(
      (await Promise.all(askings.map(({ outcome }) => outcome))).map(({ status }) => status),
      names.map((_, index) => (index % 2 ? 'approved' : 'denied')),
    );
    await until('every outcome', () => phone.cards.every(({ buttons }) => buttons.length === 0));
    assert.equal(phone.events.length, 24);
    assert.equal(proxy.requests.filter(({ path }) => path.includes('/json?since')).length, 1);
  });

  it('keeps the last of the quota for requests, and says so once across hubs', async () => {
    const { ntfy, desk, phone } = await behindProxy({ config: { 'visitor-message-daily-limit': 25 } });
    for (let count = 0; count < 20; count++) await ntfy.publish({ topic: 'other', message: 'spent' });
    const ping = async () => JSON.parse((await desk.sandbox.taskbell(['test-notify', '--json'])).stdout);
    const onPhone = async () => (await ping()).find(({ surface }) => surface === 'phone');
    assert.match((await onPhone()).detail, /kept for questions and approvals/);
    await desk.sandbox.killHub();
    assert.equal((await onPhone()).result, 'skipped');
    for (const command of ['rm -rf a', 'rm -rf b']) {
      const asking = desk.ask(approvalOf(command));
      await phone.tap('Approve');
      assert.deepEqual(await asking.outcome, APPROVED);
    }
    assert.match((await desk.pushIs(desk.ask(yesOrNo()).id, 'failed')).cause!, /quota .* is used up/);
    assert.deepEqual(
      phone.events.map(({ title }) => title!.split(' ')[0]),
      ['Pings', 'Deletes', 'Deletes'],
    );
  });

  it('takes Approve back from a card that the server turned into a file', async () => {
    const { ntfy, desk, phone } = await behindRewriter((fields) =>
      fields.message.length > 900 ? { ...fields, message: 'You received a file' } : fields,
    );
    const asking = desk.ask(approvalOf(`rm -rf ${'x'.repeat(950)}`));
    const card = await phone.nextCard('too long for the phone');
    const [cut] = await ntfy.events(`${ntfy.topic}-d`);
    const { url, body } = cut!.actions![0]!;
    await fetch(url, { method: 'POST', body });
    await phone.nextCard('The server cut that card');
    await card.tap('Deny');
    assert.equal((await asking.outcome).status, 'denied');
  });

  it('still offers Deny when the server refuses the whole command', async () => {
    const { desk, phone } = await behindProxy({ config: { 'message-size-limit': '1K' } });
    const asking = desk.ask(approvalOf(`rm -rf ${'x'.repeat(2500)}`));
    await (await phone.nextCard('too long for the phone')).tap('Deny');
    assert.equal((await asking.outcome).status, 'denied');
  });

  it('stops sending a message that the server answers with 500 for its size', async () => {
    const files = await createSandbox();
    const config = {
      'message-size-limit': '1K',
      'attachment-cache-dir': files.project,
      'base-url': 'http://127.0.0.1',
    };
    const { proxy, desk, phone } = await behindProxy({ config });
    const asking = desk.ask(approvalOf(`rm -rf ${'x'.repeat(850)}`));
    await (await phone.nextCard('too long for the phone')).tap('Deny');
    assert.equal((await asking.outcome).status, 'denied');
    assert.equal(proxy.requests.filter(({ body }) => body.includes('```')).length, 2);
  });

  it('keeps Approve for a long command through a spell of 500s', async () => {
    const { proxy, desk, phone } = await behindProxy();
    let left = 6;
    proxy.fault = ({ method }) => (method === 'POST' && left-- > 0 ? { status: 500, code: 50001 } : undefined);
    const asking = desk.ask(approvalOf(`rm -rf ${'x'.repeat(1500)}`));
    await (await (await phone.nextCard('Review the whole')).open('Review')).tap('Approve');
    assert.deepEqual(await asking.outcome, APPROVED);
  });

  it('sends one receipt through a server too old for updates', async () => {
    const { desk, phone } = await behindRewriter((fields) => ({ ...fields, sequence_id: undefined }));
    const asking = desk.ask(questionBody(['One?', 'Two?'].map((question) => ({ question, options: ['Yes'] }))));
    await phone.tap('Yes');
    await phone.tap('Yes');
    await asking.outcome;
    await phone.nextCard('Yes / Yes');
    assert.deepEqual(
      phone.cards.map(({ priority }) => priority),
      [4, 4, 2],
    );
  });
});
