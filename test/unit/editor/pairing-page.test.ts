import assert from 'node:assert/strict';
import { pairingGuide } from '../../../core/phone/pairing';
import { Settings } from '../../../core/settings/settings';
import { pairingPage } from '../../../extension/flows/pairing-page';

const guide = pairingGuide(
  new Settings('config', 'NTFY_TOPIC=abc\nNTFY_SERVER=http://127.0.0.1:1\nNTFY_TOKEN=tk_secret'),
)!;

describe('the pairing page', () => {
  it('has a QR code for Android alone, the topic for both, and never the token', () => {
    const pages = [pairingPage(guide, 'android'), pairingPage(guide, 'ios')];
    assert.deepEqual(
      pages.map((page) => page.includes('<svg')),
      [true, false],
    );
    assert.ok(pages.every((page) => page.includes('<code>abc</code>') && !page.includes('tk_secret')));
  });

  it('adds the key link and its QR code under ENCRYPT, also for an iPhone', () => {
    const key = 'k'.repeat(43);
    const config = `NTFY_TOPIC=abc\nANSWER_URL=https://page.example/\nENCRYPT_KEY=${key}\nENCRYPT=`;
    const pageWith = (encrypt: number) => pairingPage(pairingGuide(new Settings('config', config + encrypt))!, 'ios');
    assert.match(pageWith(1), new RegExp(`https://page.example/#k\\.[\\w.-]+${key}[^]+<svg`));
    assert.ok(!pageWith(0).includes(key));
  });

  it('shows a server address as text', () => {
    assert.match(
      pairingPage({ ...guide, server: '<a href="x">' }, 'ios'),
      /<code>&#60;a href=&#34;x&#34;&#62;<\/code>/,
    );
  });
});
