import assert from 'node:assert/strict';
import { startFaultProxy } from '../rig/fault-proxy';
import { CACHE_BATCHING, startNtfy } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { needs } from '../rig/programs';

describe('the scripted phone', () => {
  needs('ntfy');

  it('taps without a login and types on the side topic of a protected server', async () => {
    const ntfy = await startNtfy({ protected: true });
    const phone = await startPhone(ntfy, 'ios');
    const topicUrl = `${ntfy.url}/${ntfy.topic}`;
    const actions = [
      { action: 'http', label: 'Yes', url: `${topicUrl}-r`, body: 'yes' },
      { action: 'http', label: 'Forbidden', url: topicUrl, body: 'no' },
      { action: 'view', label: 'Type', url: `${topicUrl}-d` },
    ];
    await ntfy.publish({ message: 'Ship it?', actions });
    const card = await phone.tap('Yes');
    await assert.rejects(card.tap('Forbidden'), /403/);
    await (await card.open('Type')).type('tomorrow');
    assert.deepEqual((await ntfy.events()).map(({ message }) => message!).sort(), ['Ship it?', 'tomorrow', 'yes']);
  });

  it('cuts and updates cards on Android alone, across a restart of the server', async () => {
    const ntfy = await startNtfy();
    const [android, ios] = await Promise.all([startPhone(ntfy, 'android'), startPhone(ntfy, 'ios')]);
    await ntfy.publish({ message: 'x'.repeat(2000), sequence_id: 'a' });
    assert.equal((await android.nextCard()).message.length, 1250);
    assert.equal((await ios.nextCard()).message.length, 2000);
    await ntfy.restart();
    await ntfy.publish({ message: 'Answered', sequence_id: 'a' });
    await Promise.all([android.nextCard('Answered'), ios.nextCard('Answered')]);
    assert.deepEqual([android.cards.length, ios.cards.length], [1, 2]);
  });

  it("has its messages counted among the server's before the server has cached them", async () => {
    const ntfy = await startNtfy({ config: CACHE_BATCHING });
    const phone = await startPhone(ntfy);
    await ntfy.publish({ message: 'fresh' });
    const { event } = await phone.nextCard();
    assert.deepEqual([await ntfy.events(), await ntfy.events(`${ntfy.topic}-d`)], [[event], []]);
  });

  it('has a proxy that serves a sub-path and fails on demand', async () => {
    const ntfy = await startNtfy();
    const proxy = await startFaultProxy(ntfy.url, { subPath: '/push' });
    const post = async (body: string) => (await fetch(`${proxy.url}/${ntfy.topic}`, { method: 'POST', body })).status;
    proxy.fault = ({ body }) => (body === 'refused' ? { status: 429 } : undefined);
    assert.deepEqual([await post('refused'), await post('taken')], [429, 200]);
    assert.deepEqual(
      (await ntfy.events()).map(({ message }) => message),
      ['taken'],
    );
  });
});
