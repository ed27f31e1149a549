import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { Parts } from '../../answer/parts';
import { type PageLink, pageAddress, type RequestLink, readLink } from '../../core/page/link';
import { subjectOf, type View } from '../../core/page/messages';
import { packAnswer, unpackAnswer } from '../../core/page/replies';
import { isStrangerIn } from '../../core/page/socket-owner';
import { approvalDeck } from '../../core/phone/cards/approval';
import { type Card, toNtfy } from '../../core/phone/cards/card';
import { pingCard } from '../../core/phone/cards/notices';
import { PagePacket } from '../../core/phone/cards/page';
import { questionDeck } from '../../core/phone/cards/question';
import { sealCard } from '../../core/phone/cards/sealed';
import { type Route, routingOf } from '../../core/phone/route';
import { questionBody } from '../../core/requests/questions';
import type { RequestBody } from '../../core/requests/request';
import { bytesWithin, jsonBytes, randomText, type Seal, seal, unseal } from '../../core/sealing/sealing';
import { maskCommand } from '../../core/secrets/mask';
import { Settings } from '../../core/settings/settings';
import { approvalOf, ORIGIN } from '../rig/fake-hub';
import { cutByFirebase } from '../rig/firebase';
import type { NtfyEvent } from '../rig/ntfy';

const RUNS = { seed: 20270102, numRuns: 100 };
const KEY = randomText(32);
const ID = 'abcdefgh123456';
const PLACE = { server: 'https://ntfy.example/sub', topic: 't'.repeat(31) };
const SECRET = `ghp_${'aB3dE6gH9'.repeat(4)}`;

describe('sealing', () => {
  const under: Seal = { key: KEY, subject: 'one', role: 'reply' };

  it('gives back what it took, within the stated length, and nothing once a bit has changed', () =>
    fc.assert(
      fc.asyncProperty(fc.uint8Array({ maxLength: 300 }), fc.nat(), async (plain, place) => {
        const sealed = await seal(under, new Uint8Array(plain));
        assert.deepEqual(await unseal(under, sealed), plain);
        assert.equal(bytesWithin(sealed.length), plain.length);
        const changed = Buffer.from(sealed, 'base64url');
        changed[place % changed.length]! ^= 1 << (place % 8);
        assert.equal(await unseal(under, changed.toString('base64url')), undefined);
      }),
      RUNS,
    ));

  it('is bound to the key, the request and the direction, and never repeats itself', async () => {
    const sealed = await seal(under, jsonBytes({}));
    assert.notEqual(await seal(under, jsonBytes({})), sealed);
    for (const other of [{ key: randomText(32) }, { subject: 'two' }, { role: 'status' as const }]) {
      assert.equal(await unseal({ ...under, ...other }, sealed), undefined);
    }
  });
});

describe('links to the answer page', () => {
  const read = (link: PageLink) => readLink(new URL(pageAddress('https://page.example/', link)).hash.slice(1));

  it('are read as they were written', () => {
    const request = { kind: 'request', ...PLACE, id: ID, digest: randomText(16), parts: 2 } as const;
    const links: PageLink[] = [
      { kind: 'desk', id: ID, key: randomText(16) },
      { ...request, key: randomText(16), sealed: '-ab_' },
      { ...request, key: '', sealed: '' },
      { kind: 'note', ...PLACE, sealed: 'abc' },
      { kind: 'pair', ...PLACE, key: KEY },
    ];
    assert.deepEqual(links.map(read), links);
  });

  it('are masked in logs and on cards when they hold the key', () => {
    const address = pageAddress('https://page.example/', { kind: 'pair', ...PLACE, key: KEY });
    assert.equal(maskCommand(`qrencode '${address}'`, 'bash').text, "qrencode 'https://page.example/#k.‹masked›'");
  });

  it('name a server only in its plainest form, and a topic that leads nowhere else', () => {
    const servers = [
      'javascript:1',
      'https://a.example@b.example',
      'https://a.example/x/..',
      'https://a.example?',
      '//a',
    ];
    for (const server of servers) assert.equal(read({ kind: 'pair', ...PLACE, server, key: KEY }), undefined, server);
    assert.equal(read({ kind: 'pair', ...PLACE, topic: 'v1/account', key: KEY }), undefined);
  });
});

describe("a request on its way to the phone's page", () => {
  const piece = fc.constantFrom('word ', '\n', '<', '"', '\\', '家', '😀', '\u202e', '\0', '\ud800', ` ${SECRET} `);
  const text = (most: number) =>
    fc
      .tuple(fc.array(piece, { maxLength: 4 }), fc.oneof(fc.nat(2), fc.nat(most)))
      .map(([pieces, times]) => `x${pieces.join('').repeat(times)}`);
  const question = fc.record({ question: text(80), options: fc.array(text(5), { maxLength: 30, size: 'max' }) });
  const body = fc.oneof(
    text(1500).map(approvalOf),
    fc.tuple(fc.array(question, { minLength: 1, maxLength: 5 }), text(1000)).map((parts) => questionBody(...parts)),
  );
  const route = fc.constantFrom(undefined, KEY).map(
    (key): Route => ({
      ...PLACE,
      token: null,
      proxy: null,
      caFile: null,
      os: 'android',
      page: { url: 'https://someone.pages.example/taskbell/', key },
    }),
  );

  async function publish(card: Card, to: Route) {
    const event = toNtfy(await sealCard(card, to, Date.now()), to) as NtfyEvent;
    if (card.channel === 'main') assert.equal(cutByFirebase(event), event.message);
    assert.ok(Buffer.byteLength(event.message!) <= 4095);
    if (to.page?.key) assert.doesNotMatch(JSON.stringify(event), /word |Robot|deletes/i);
    return event;
  }

  async function carry(asked: RequestBody, to: Route, sessionTitle: string) {
    const origin = { ...ORIGIN, sessionTitle, cwd: `/${sessionTitle}` };
    const request = { id: ID, origin, body: asked, createdAt: Date.now(), expiresAt: Date.now() };
    const page = new PagePacket({ state: 'open', request, nonce: 'n', overrides: {}, immediate: false }, to, to.page!);
    const sitting = { origin, route: to, code: 'k47', sign: (choice) => `${ID} 0 ${choice} ${'n'.repeat(22)}`, page };
    const deck = page.attachTo(
      asked.kind === 'approval'
        ? approvalDeck(asked, sitting, false)
        : questionDeck(asked, 0, asked.questions[0]!, sitting),
    );
    const support = deck.use === 'on-call' ? [page.part(1, 0)] : deck.support;
    assert.ok(support.length <= 3);
    const { actions } = await publish(deck.main, to);
    if (deck.use === 'none') return undefined;
    const { url } = actions!.find(({ action }) => action === 'view')!;
    const link = readLink(new URL(url).hash.slice(1)) as RequestLink;
    assert.equal(link.key === '', to.page?.key !== undefined);
    const parts = new Parts(link, link.key || KEY);
    await parts.add(link.sealed);
    for (const card of support.toReversed()) {
      assert.equal(await parts.assemble(), 'missing');
      assert.ok(await parts.add((await publish(card, to)).message!));
    }
    return (await parts.assemble()) as View;
  }

  it('fits four messages, is masked, can be approved only whole, and keeps its options apart', () =>
    fc.assert(
      fc.asyncProperty(body, route, text(100), async (asked, to, title) => {
        const view = await carry(asked, to, title);
        if (!view) return assert.ok(asked.kind === 'question' && asked.questions[0]!.options.length === 3);
        const shown = view.request.body;
        assert.ok(!JSON.stringify(view).includes(SECRET.slice(0, 12)));
        if (asked.kind === 'approval') {
          const { text: command, deskOnly } = maskCommand(asked.command, 'bash');
          assert.ok(view.noApprove ? deskOnly || jsonBytes([command]).length > 7000 : !deskOnly);
          if (!view.noApprove) assert.deepEqual(shown, { ...asked, command });
          return;
        }
        const all = (of: RequestBody) => ({
          status: 'answered' as const,
          answers: of.kind === 'question' ? of.questions.map(({ options }) => options) : [],
        });
        assert.deepEqual(unpackAnswer(asked, packAnswer(shown, all(shown))), all(asked));
      }),
      RUNS,
    ));

  it('fits a ping or a digest in one message', () =>
    fc.assert(
      fc.asyncProperty(fc.array(text(500), { minLength: 1, maxLength: 10 }), route, async (texts, to) => {
        const ping = { id: ID, event: 'done', message: '', origin: ORIGIN, createdAt: 0 };
        await publish(
          pingCard(
            texts.map((each) => ({ ping, title: each, body: each })),
            to,
          ),
          to,
        );
      }),
      RUNS,
    ));

  it('is refused by a page that is too old to show all of it', async () => {
    const request = { id: ID, origin: ORIGIN, body: { ...approvalOf(), novelty: 'more' }, createdAt: 0, expiresAt: 0 };
    const bytes = jsonBytes({ request });
    const digest = createHash('sha256').update(bytes).digest().subarray(0, 16).toString('base64url');
    const sealed = await seal({ key: KEY, subject: subjectOf({ id: ID, digest }), role: 'part 0' }, bytes);
    const parts = new Parts({ kind: 'request', ...PLACE, id: ID, digest, key: '', parts: 0, sealed }, KEY);
    await parts.add(sealed);
    assert.equal(await parts.assemble(), 'outdated');
  });
});

describe('the route', () => {
  it('goes without a page that could not call its server', () => {
    const pageWith = (server: string) => {
      const routing = routingOf(
        new Settings('config', `NTFY_TOPIC=abc\nANSWER_URL=https://page.example\nNTFY_SERVER=${server}`),
      );
      return routing.state === 'ready' && routing.route.page?.url;
    };
    assert.deepEqual(['https://nas.example', 'http://nas.example'].map(pageWith), ['https://page.example/', undefined]);
  });

  for (const [config, cure] of [
    [`ENCRYPT_KEY=${KEY}`, /set ANSWER_URL/],
    [`ENCRYPT_KEY=${KEY}\nANSWER_URL=page.example`, /set ANSWER_URL/],
    ['ANSWER_URL=https://page.example\nNTFY_SERVER=http://nas.example', /Give NTFY_SERVER https/],
    ['ANSWER_URL=https://page.example', /taskbell pair/],
    ['ANSWER_URL=https://page.example\nENCRYPT_KEY=short', /taskbell pair/],
  ] as const) {
    it(`is closed under ENCRYPT with ${config.replace(KEY, '…').replace('\n', ' ')}`, () => {
      const routing = routingOf(new Settings('config', `NTFY_TOPIC=abc\nENCRYPT=1\n${config}`));
      assert.match(routing.state === 'failed' ? routing.detail : '', cure);
    });
  }
});

describe('who calls the page at the desk, on Linux', () => {
  const hub =
    '0: 0100007F:1000 00000000:0000 0A 0:0 0:0 0 1000 0 1\n1: 0100007F:1000 0100007F:2000 01 0:0 0:0 0 1000 0 2';
  const caller = (state: string, uid: number) => `\n2: 0100007F:2000 0100007F:1000 ${state} 0:0 0:0 0 ${uid} 0 3`;
  for (const [who, table, isStranger] of [
    ['the same user', hub + caller('01', 1000), false],
    ['root', hub + caller('01', 0), false],
    ['another user', hub + caller('01', 1001), true],
    ['a caller who has hung up, whose socket has no owner', hub + caller('06', 0), true],
    ['a caller whose socket is gone', hub, true],
    ['anyone, where the table is empty', '', false],
  ] as const) {
    it(`${isStranger ? 'refuses' : 'admits'} ${who}`, () => {
      assert.equal(isStrangerIn(table, 0x1000, 0x2000, 1000), isStranger);
    });
  }
});
