import assert from 'node:assert/strict';
import fc from 'fast-check';
import { approvalDeck } from '../../../core/phone/cards/approval';
import { roomOn } from '../../../core/phone/cards/budget';
import { type Card, toNtfy } from '../../../core/phone/cards/card';
import { type Deck, type Sitting, withNote } from '../../../core/phone/cards/deck';
import { noticeCard, pingCard } from '../../../core/phone/cards/notices';
import { questionDeck } from '../../../core/phone/cards/question';
import type { Route } from '../../../core/phone/route';
import { buttonBody } from '../../../core/phone/taps';
import { questionBody } from '../../../core/requests/questions';
import type { ApprovalBody } from '../../../core/requests/request';
import { maskCommand } from '../../../core/secrets/mask';
import { visibleCommand } from '../../../core/text';
import { unwrap } from '../../phone/desk';
import { ORIGIN } from '../../rig/fake-hub';
import { cutByFirebase } from '../../rig/firebase';
import type { NtfyEvent } from '../../rig/ntfy';

const RUNS = { seed: 20270102, numRuns: 400 };
const SECRET = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const ROUTE: Route = {
  server: 'https://ntfy.example',
  topic: 't'.repeat(31),
  token: 'tk_private',
  proxy: null,
  caFile: null,
  os: 'android',
};

const piece = fc.oneof(
  fc.constantFrom(
    'a',
    'rm -rf ',
    ' ',
    '\n',
    '\r',
    '\t',
    '<',
    '&',
    '"',
    '\\',
    '`',
    '```',
    '↩',
    '家',
    '😀',
    '\u202e',
    '\0',
    '\ud800',
    '=?UTF-8?B?YQ==?=',
  ),
  fc.string({ unit: 'binary', maxLength: 6 }),
);
/** Awkward text of any size up to `most` characters, often near a limit. */
const text = (most: number) =>
  fc
    .tuple(fc.array(piece, { minLength: 1, maxLength: 8 }), fc.oneof(fc.nat(90), fc.nat(most)))
    .map(([pieces, length]) => `x${pieces.join('').repeat(length).slice(0, Math.min(length, most))}`);
const origin = fc
  .record({
    agentName: text(80),
    project: text(80),
    branch: text(80),
    host: text(80),
    cwd: text(300),
    sessionTitle: text(300),
  })
  .map((names) => ({ ...ORIGIN, ...names }));
const route = fc
  .record({ os: fc.constantFrom('android', 'ios', null), topic: fc.constantFrom('t', ROUTE.topic, 't'.repeat(62)) })
  .map((more): Route => ({ ...ROUTE, ...more }));
const sittingOf = (more: Partial<Sitting> = {}): Sitting => ({
  origin: ORIGIN,
  route: ROUTE,
  code: 'k47',
  sign: (choice) => buttonBody('secret', 'topic', { id: 'i'.repeat(32), step: 0, choice }),
  ...more,
});
const sitting = fc.record({ origin: fc.oneof(fc.constant(ORIGIN), origin), route }).map(sittingOf);

const cardsOf = ({ main, support }: Deck) => [main, ...support];
const labelsOf = (card: Card) => card.buttons.map(({ label }) => label);
const approval = (command: string, reason = 'deletes it'): ApprovalBody => ({
  kind: 'approval',
  command,
  shell: 'bash',
  reason,
});

function assertArrivesWhole(card: Card, route: Route) {
  const post = JSON.stringify(
    toNtfy({ ...card, tag: 'tb-00000000-0-k47-604800', sequenceId: `${'i'.repeat(32)}-0-0` }, route),
  );
  const event: NtfyEvent = JSON.parse(post);
  event.actions = event.actions?.map((action) => ({ clear: false, ...action, id: '0123456789' }));
  assert.ok(Buffer.byteLength(post) <= 8191 && Buffer.byteLength(card.message) <= 4095);
  assert.ok(card.title.trim() && Buffer.byteLength(card.title) <= 1024 && !card.title.includes('=?'));
  assert.ok(card.buttons.length <= 3 && labelsOf(card).every((label) => label.trim()));
  assert.doesNotMatch(post, /tk_private/);
  assert.doesNotMatch(card.title + card.message, /[\0\r\u202e]|\p{Cs}/u);
  assert.equal(card.message, card.message.trim());
  if (card.channel === 'main') assert.equal(cutByFirebase(event), card.message);
}

describe('the cards of an approval', () => {
  it('never put Approve beside less than the whole command', () => {
    const seen = new Set<string>();
    const holds = fc.property(text(6000), text(300), sitting, (command, reason, sitting) => {
      const cards = cardsOf(approvalDeck(approval(command, reason), sitting, false));
      const whole = visibleCommand(maskCommand(command, 'bash').text).replace(/\n$/, '');
      for (const card of cards) assertArrivesWhole(card, sitting.route);
      const approving = cards.filter((card) =>
        labelsOf(card).some((label) => ['Approve', 'This session'].includes(label)),
      );
      for (const { channel, message } of approving) {
        if (channel === 'side') assert.equal(unwrap(message), whole.replaceAll('↩', '⟨U+21A9⟩'));
        else assert.ok(whole.length <= 80 && message.split('\n')[0] === whole);
      }
      assert.ok(labelsOf(cards[0]!).includes('Deny'));
      seen.add(approving[0]?.channel ?? 'desk');
    });
    fc.assert(holds, RUNS);
    assert.deepEqual([...seen].sort(), ['desk', 'main', 'side']);
  });

  const buttons: [string, string, string[]][] = [
    ['80 characters', 'x'.repeat(80), ['Approve', 'Deny', 'This session']],
    ['81 characters', 'x'.repeat(81), ['Review', 'Deny']],
    ['two lines', 'ls\nrm -rf x', ['Review', 'Deny']],
    ['3,000 characters', 'x'.repeat(3000), ['Review', 'Deny']],
    ['a mebibyte', 'x '.repeat(2 ** 19), ['Deny']],
    ['a masked variable that is used again', `TOKEN=${SECRET}; rm -rf "$TOKEN"`, ['Deny']],
  ];
  for (const [what, command, expected] of buttons) {
    it(`offer ${expected.join(', ')} for ${what}`, () => {
      assert.deepEqual(labelsOf(approvalDeck(approval(command), sittingOf(), false).main), expected);
    });
  }

  it('offer "This session" only when the agent names its session', () => {
    const { main } = approvalDeck(approval('rm x'), sittingOf({ origin: { ...ORIGIN, sessionId: undefined } }), false);
    assert.deepEqual(labelsOf(main), ['Approve', 'Deny']);
  });
});

describe('the cards of a question', () => {
  it('arrive whole, and offer every option and a way to type', () => {
    const question = fc.record({
      question: text(5000),
      options: fc.oneof(fc.array(text(20), { maxLength: 10 }), fc.array(text(300), { maxLength: 30, size: 'max' })),
      multiSelect: fc.boolean(),
      allowFreeText: fc.boolean(),
    });
    const holds = fc.property(
      question,
      fc.option(text(12_000), { nil: undefined, freq: 2 }),
      sitting,
      (loose, context, sitting) => {
        const body = questionBody([loose], context);
        const { options, multiSelect, allowFreeText } = body.questions[0]!;
        const cards = cardsOf(questionDeck(body, 0, body.questions[0]!, sitting));
        for (const card of cards) assertArrivesWhole(card, sitting.route);
        assert.ok(cards.filter(({ message }) => !message.startsWith('Buttons ')).length <= 4);

        const typedOn = cards.filter(
          ({ channel, message }) =>
            message.includes('Type k47') && (channel === 'side' || sitting.route.os === 'android'),
        );
        const bodies = cards.flatMap(({ buttons }) => buttons.map((button) => button.kind === 'reply' && button.body));
        if (multiSelect || allowFreeText) assert.ok(typedOn.length > 0);
        for (const index of options.keys()) {
          const isListed = typedOn.some(({ message }) => message.includes(`\n${index + 1}. `));
          assert.ok(isListed || bodies.includes(sitting.sign(String(index))), `option ${index + 1}`);
        }
        if (cards.some(({ channel }) => channel === 'side'))
          assert.ok(cards.some(({ buttons }) => buttons.some(({ kind }) => kind === 'side')));
      },
    );
    fc.assert(holds, { ...RUNS, numRuns: 200 });
  });

  it('tell apart options that start alike', () => {
    const body = questionBody([
      { question: 'Which?', options: ['one', 'two'].map((end) => `Rewrite the whole module, way ${end}`) },
    ]);
    const { main } = questionDeck(body, 0, body.questions[0]!, sittingOf());
    assert.deepEqual(
      labelsOf(main).map((label) => label.slice(0, 10)),
      ['1. Rewrite', '2. Rewrite'],
    );
    assert.match(main.message, /1\. .*way one\n2\. .*way two/);
  });
});

describe('pings and notices', () => {
  const pingOf = (title: string, body: string, origin = ORIGIN) => ({
    title,
    body,
    ping: { id: 'ping0001', event: 'done', message: body, origin, createdAt: 0 },
  });

  it('arrive whole, however many', () => {
    const pings = fc.array(fc.tuple(text(300), text(3000), origin), { minLength: 1, maxLength: 12, size: 'max' });
    const holds = fc.property(pings, route, (all, route) => {
      assertArrivesWhole(
        pingCard(
          all.map((each) => pingOf(...each)),
          route,
        ),
        route,
      );
      assertArrivesWhole(noticeCard(all[0]![0], all[0]![1], 'x'.repeat(160), all[0]![2]), route);
    });
    fc.assert(holds, { ...RUNS, numRuns: 100 });
  });

  it('name each of six sessions in a digest', () => {
    const tasks = ['Fix the cart', 'Write the docs', 'Speed up CI', 'Upgrade React', 'Add coupons', 'Audit logins'];
    const { title, message } = pingCard(
      tasks.map((sessionTitle) =>
        pingOf('shop (main): Robot finished in 4 min', 'All done. '.repeat(30), {
          ...ORIGIN,
          branch: 'main',
          sessionTitle,
        }),
      ),
      ROUTE,
    );
    assert.equal(title, '6 updates · shop');
    for (const task of tasks) assert.ok(message.includes(`Robot · shop (main) · desk · ${task}`), task);
  });

  it('show no part of a secret, wherever a cut falls', () => {
    const holds = fc.property(fc.oneof(fc.nat(200), fc.nat(4200)), (offset) => {
      const leak = `${'x '.repeat(offset).slice(0, offset)} ${SECRET} and more`;
      const sitting = sittingOf({ origin: { ...ORIGIN, sessionTitle: leak, branch: leak, cwd: leak }, ownTitle: leak });
      const body = questionBody([{ question: leak, options: [leak.slice(-200), 'No'], allowFreeText: true }], leak);
      const sent = [
        approvalDeck(approval(`echo ${leak}`, leak), sitting, false),
        questionDeck(body, 0, body.questions[0]!, sitting),
        pingCard([pingOf(leak, leak, sitting.origin)], ROUTE),
        pingCard([pingOf(leak, leak), pingOf(leak, leak)], ROUTE),
        noticeCard(leak, leak, '', sitting.origin),
      ];
      assert.doesNotMatch(JSON.stringify(sent).replaceAll('↩\\n', ''), /aB3/);
    });
    fc.assert(holds, { ...RUNS, numRuns: 100 });
  });
});

describe("the user's own note", () => {
  it('is left off a card that it would overfill', () => {
    const card: Card = { channel: 'main', title: 'Question', message: '', buttons: [] };
    const noted = (spare: number) => {
      const main = { ...card, message: 'x'.repeat(roomOn(card, ROUTE) - spare) };
      return withNote({ subject: '', support: [], main }, 'Psst', ROUTE).main.message.endsWith('Psst');
    };
    assert.deepEqual([noted(8), noted(7)], [true, false]);
  });
});
