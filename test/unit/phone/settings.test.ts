import assert from 'node:assert/strict';
import { newTopic, pairingGuide } from '../../../core/phone/pairing';
import { routingOf } from '../../../core/phone/route';
import { Settings } from '../../../core/settings/settings';

const settingsOf = (...lines: string[]) => new Settings('config', ['NTFY_TOPIC=abc', ...lines].join('\n'));

describe('pairing', () => {
  it('draws a typeable topic of at least 128 bits', () => {
    const topics = Array.from({ length: 200 }, newTopic);
    for (const topic of topics) assert.match(topic, /^[a-z]{7}(-[a-z]{7}){3}$/);
    assert.ok(28 * Math.log2(new Set(topics.join('').replaceAll('-', '')).size) >= 128);
    assert.equal(new Set(topics).size, topics.length);
  });

  const links: [string, string | undefined][] = [
    ['https://push.example', 'ntfy://push.example/abc?display=TaskBell'],
    ['http://nas.example:8080/', 'ntfy://nas.example:8080/abc?display=TaskBell&secure=false'],
    ['https://push.example/ntfy', undefined],
  ];
  for (const [server, link] of links) {
    it(`links ${server} ${link ? 'for the Android app' : 'by hand only'}, without the token`, () => {
      const guide = pairingGuide(settingsOf(`NTFY_SERVER=${server}`, 'NTFY_TOKEN=tk_private'))!;
      assert.equal(guide.link, link);
      assert.equal(guide.steps.android.join().includes('QR'), link !== undefined);
      assert.doesNotMatch(JSON.stringify(guide), /tk_private/);
    });
  }

  it('says first that a phone cannot reach a loopback address', () => {
    const firstSteps = (server: string) =>
      Object.values(pairingGuide(settingsOf(`NTFY_SERVER=${server}`))!.steps).map(([step]) => step!.slice(0, 12));
    assert.deepEqual(firstSteps('http://localhost:8080'), ['A phone cann', 'A phone cann']);
    assert.deepEqual(firstSteps('http://192.168.1.5'), ['Install ntfy', 'Install ntfy']);
  });

  it('advises Instant delivery on the public server', () => {
    assert.match(pairingGuide(settingsOf())!.steps.android.join(), /Turn on Instant delivery/);
  });
});

describe('the proxy', () => {
  const cases: [server: string, noProxy: string, isUsed: boolean][] = [
    ['https://push.corp.example', '', true],
    ['https://push.corp.example', '*', false],
    ['https://push.corp.example', 'localhost, .CORP.example', false],
    ['https://push.corp.example', '*.corp.example', false],
    ['https://push.corp.example', 'orp.example', true],
    ['https://push.corp.example', 'push.corp.example:443', false],
    ['https://push.corp.example:8443', 'push.corp.example:443', true],
    ['https://[::1]', '::1', false],
    ['http://push.corp.example', '', false],
  ];
  for (const [server, noProxy, isUsed] of cases) {
    it(`is ${isUsed ? 'used' : 'not used'} for ${server} with NO_PROXY="${noProxy}"`, () => {
      const routing = routingOf(settingsOf(`NTFY_SERVER=${server}`, 'HTTPS_PROXY=proxy:3128', `NO_PROXY="${noProxy}"`));
      assert.equal(routing.state === 'ready' && routing.route.proxy, isUsed ? 'http://proxy:3128/' : null);
    });
  }
});
