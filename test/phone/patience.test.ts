// What takes minutes or a full disk: the phone part in this process, with the real server and a clock that is told the time.
import assert from 'node:assert/strict';
import { RequestBook } from '../../core/hub/request-book';
import { Listeners } from '../../core/listeners';
import { Phone } from '../../core/phone/phone';
import { followUpBody } from '../../core/requests/follow-up';
import { newId } from '../../core/requests/ids';
import { Settings } from '../../core/settings/settings';
import { onCleanup } from '../rig/cleanup';
import { approvalOf, draftOf, FakeClock, MemoryStore, ORIGIN } from '../rig/fake-hub';
import { startFaultProxy } from '../rig/fault-proxy';
import { type Ntfy, startNtfy } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { needs } from '../rig/programs';
import { until } from '../rig/until';
import { titled } from './desk';

describe('the phone, over time', () => {
  needs('ntfy');
  let ntfy: Ntfy;
  before(async () => {
    ntfy = await startNtfy();
  });

  async function start() {
    ntfy.newTopic();
    const [proxy, handset] = await Promise.all([startFaultProxy(ntfy.url), startPhone(ntfy)]);
    const [clock, store] = [new FakeClock(Date.now()), new MemoryStore()];
    const config = `NTFY_SERVER=${proxy.url}\nNTFY_TOPIC=${ntfy.topic}`;
    const settings = { read: () => new Settings('config', config), changed: new Listeners() };
    const requests = new RequestBook(store.openShelf, clock, newId);
    const startPart = () => {
      const part = new Phone({ clock, log() {}, openShelf: store.openShelf, requests, settings, changed() {} });
      onCleanup(() => part.dispose());
      return part;
    };
    const phone = startPart();
    const push = (expiresAt = clock.now() + 3_600_000) => {
      const { id } = requests.open(draftOf(approvalOf(), { expiresAt }), ORIGIN).request;
      phone.push(id);
      phone.push(id);
      return id;
    };
    const outcomeOf = (id: string) => requests.listClosed().find(({ request }) => request.id === id)?.outcome.status;
    const passTimeUntil = (what: string, ms: number, probe: () => unknown) =>
      until(what, () => probe() || clock.advance(ms));
    return { proxy, handset, clock, store, requests, phone, startPart, push, outcomeOf, passTimeUntil };
  }

  it('keeps a tap that a full disk cannot save, and counts it later', async () => {
    const { handset, store, push, outcomeOf, passTimeUntil } = await start();
    const id = push();
    const card = await handset.nextCard('rm -rf src');
    store.full = true;
    await card.tap('Approve');
    await handset.nextCard('Your answer is kept');
    assert.equal(outcomeOf(id), undefined);
    store.full = false;
    await passTimeUntil('the approval', 1000, () => outcomeOf(id) === 'approved');
  });

  it('does not call the winning tap late when a hub was killed just after saving it', async () => {
    const { handset, clock, requests, phone, startPart, push } = await start();
    const [first, second] = [push(), push()];
    const cards = [await handset.nextCard('rm -rf src'), await handset.nextCard('rm -rf src')];
    await until('both to be noted', () => phone.status().pushes[second]?.state === 'sent');
    phone.dispose();
    for (const card of cards) await card.tap('Approve');
    await cards[1]!.tap('Deny');
    requests.answer(first, { status: 'approved', scope: 'once' }, 'phone');
    requests.answer(second, { status: 'denied' }, 'phone');
    startPart();
    clock.advance(1000);
    assert.match((await handset.nextCard('changed nothing')).message, /Denied from the phone/);
    assert.equal(titled(handset.events, 'That reply').length, 1);
  });

  it('does not call a ping sent while its follow-up card has not been taken', async () => {
    const { proxy, clock, requests, phone } = await start();
    proxy.fault = ({ method }) => (method === 'POST' ? { status: 503 } : undefined);
    const { id } = requests.open(draftOf(followUpBody('Green'), { expiresAt: clock.now() + 9000 }), ORIGIN).request;
    const ping = { id, event: 'done', message: '', origin: ORIGIN, createdAt: 0, followUp: id };
    assert.equal((await phone.sendPings([{ ping, title: 'Done', body: 'Green' }], {})).result, 'held');
    await until('the failure', () => phone.status().pushes[id]?.state === 'failed');
  });

  it('gives up on a stream with no keepalive', async () => {
    const { proxy, handset, clock, phone, push, outcomeOf, passTimeUntil } = await start();
    const id = push();
    await until('the push', () => phone.status().pushes[id]?.state === 'sent');
    clock.advance(3000);
    await until(
      'the catch-up',
      () => proxy.requests.some(({ path }) => path.includes('poll=1')) && proxy.openStreams === 1,
    );
    proxy.silenceStreams();
    await handset.tap('Approve');
    clock.advance(100_000);
    await passTimeUntil('the approval', 100, () => outcomeOf(id) === 'approved');
  });

  it('refuses a tap that comes after a sleep past the deadline', async () => {
    const { handset, clock, push, outcomeOf } = await start();
    const id = push(clock.now() + 60_000);
    const card = await handset.nextCard('rm -rf src');
    clock.sleep(120_000);
    await card.tap('Approve');
    await handset.nextCard('Too late. Expired with no answer.');
    assert.equal(outcomeOf(id), 'expired');
  });

  for (const [status, code, most] of [
    [401, 40101, 3],
    [403, 40301, 3],
    [429, 42908, 3],
    [429, 42901, 35],
    [400, 40000, 2],
  ]) {
    it(`posts at most ${most} times in half an hour against ${code}`, async () => {
      const { proxy, clock, phone, push, passTimeUntil } = await start();
      proxy.fault = ({ method }) => (method === 'POST' ? { status: status!, code } : undefined);
      const id = push();
      await until('the failure', () => phone.status().pushes[id]?.state === 'failed');
      const end = clock.now() + 1_800_000;
      // In steps too short for the stream to be given up while it opens.
      while (clock.now() < end) {
        clock.advance(5000);
        await new Promise((resolve) => setTimeout(resolve, 1));
        await passTimeUntil('the stream', 100, () => proxy.openStreams > 0);
      }
      const posts = proxy.requests.filter(({ method }) => method === 'POST').length;
      assert.ok(posts <= most! && posts >= 2, `${posts} posts`);
    });
  }

  it('says whether a failed ping is worth another try', async () => {
    const { proxy, phone } = await start();
    const ping = { id: 'ping0001', event: 'done', message: '', origin: ORIGIN, createdAt: 0 };
    const fates = [];
    for (const status of [500, 401, undefined, 429, undefined]) {
      proxy.fault = status ? { status } : undefined;
      const { result, retry } = await phone.sendPings([{ ping, title: 'Done', body: 'All green' }], {});
      fates.push(`${result}${retry ? ', retry' : ''}`);
    }
    // The last falls within the pause that the 429 asked for.
    assert.deepEqual(fates, ['failed, retry', 'failed', 'sent', 'failed, retry', 'failed, retry']);
    assert.ok(!proxy.requests.some(({ path }) => path.includes('/json')), 'pings need no stream');
  });
});
