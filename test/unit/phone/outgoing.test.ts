import assert from 'node:assert/strict';
import fc from 'fast-check';
import { bodyAbout } from '../../../core/agents/own-prompts';
import { wordRequest } from '../../../core/attention/wording';
import { approvalDeck } from '../../../core/phone/cards/approval';
import { phoneView } from '../../../core/phone/page-view';
import type { Route } from '../../../core/phone/route';
import { wholeText } from '../../../core/requests/subject';
import { readSettings } from '../../../core/settings/settings';
import { requestToast } from '../../../extension/toast-text';
import { unwrap } from '../../phone/desk';
import { ORIGIN } from '../../rig/fake-hub';

const ROUTE: Route = {
  server: 'https://ntfy.example',
  topic: 't',
  token: null,
  proxy: null,
  caFile: null,
  os: 'android',
};
const MARK = 'qqq';
const SECRET = 'aB3dE6gH9'.repeat(3);

const cases = fc.record({
  type: fc.constantFrom('edit', 'plan', 'tool'),
  credential: fc.boolean(),
  shareDiffs: fc.boolean(),
  encrypt: fc.boolean(),
  lines: fc.array(
    fc.constantFrom(
      '+a',
      '-b\tc',
      '```',
      '\u202e',
      `+ghp_${SECRET}aB3dE6gH9`,
      `+API_TOKEN=${SECRET}`,
      'x'.repeat(5000),
    ),
    { maxLength: 4 },
  ),
});

describe('an edit, a plan or a tool call away from the inbox', () => {
  it('leaves the machine only with consent, and has Approve only beside all of it', () => {
    let approvable = 0;
    const holds = fc.property(cases, ({ type, credential, shareDiffs, encrypt, lines }) => {
      const body = bodyAbout('Edit a.ts', { type, credential, content: [MARK, ...lines].join('\n') });
      const request = { id: 'abcdefgh', origin: ORIGIN, body, createdAt: 0, expiresAt: 1 };
      const route = { ...ROUTE, shareDiffs, page: encrypt ? { url: 'https://page.example', key: 'key' } : undefined };
      const view = phoneView(request, 'salt', 9000, route);
      const deck = approvalDeck(
        body,
        { origin: ORIGIN, route: { ...ROUTE, shareDiffs }, code: 'k47', sign: String },
        false,
      );
      const mayGo = (consent: boolean) => !credential && (type === 'tool' || consent);

      assert.equal(JSON.stringify(view).includes(MARK), mayGo(shareDiffs || encrypt));
      assert.ok(mayGo(shareDiffs) || !JSON.stringify(deck).includes(MARK));
      assert.ok(!JSON.stringify([view, deck]).includes(SECRET.slice(0, 12)));
      if (!view.noApprove)
        assert.deepEqual(view.request.body, { ...body, subject: { type, content: body.subject!.content } });
      for (const { buttons, message, channel } of [deck.main, ...deck.support]) {
        if (!buttons.some(({ label }) => label === 'Approve')) continue;
        approvable++;
        assert.ok((channel === 'side' ? unwrap(message) : message).includes(wholeText(body)));
      }
      const atDesk = JSON.stringify([requestToast(request), wordRequest(request, readSettings('/nowhere/config'))]);
      assert.doesNotMatch(atDesk, /"approved"/);
    });
    fc.assert(holds, { seed: 8, numRuns: 400 });
    assert.ok(approvable > 10);
  });
});
