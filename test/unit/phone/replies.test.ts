import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Board, closedTag, openTag } from '../../../core/phone/board';
import { moveOfText } from '../../../core/phone/moves';
import { buttonBody, isGenuine, readTap } from '../../../core/phone/taps';

const RUNS = { seed: 20270102, numRuns: 300 };
const [A, B] = ['aaaaaaaa', 'bbbbbbbb'];
type Tagged = [tag: string, time: number];
const shown = (mark: string, code: string, time: number, step = 0): Tagged => [openTag(mark, step, code, 600), time];
const closed = (mark: string, time: number): Tagged => [closedTag(mark), time];

function addressee(tags: Tagged[], text: string) {
  const board = new Board();
  for (const [tag, time] of tags) board.read(tag, time);
  return board.addressee(text, 1000);
}

describe('text typed at second 1000', () => {
  const toCard = (mark: string, text = 'hi', step = 0) => ({ kind: 'card', mark, step, text });
  const unclear = (mark: string, why = 'no-code') => ({ kind: 'unclear', mark, why });
  const cases: [string, Tagged[], string, object][] = [
    ['goes to the only open card', [shown(A, 'k47', 900)], 'hi', toCard(A)],
    [
      'goes to the newest question of a request',
      [shown(A, 'k47', 900), shown(A, 'b22', 990, 1)],
      'hi',
      toCard(A, 'hi', 1),
    ],
    ['is not for a card that came later', [shown(A, 'k47', 1001)], 'hi', { kind: 'nobody' }],
    ['is not for a question that came later', [shown(A, 'k47', 900), shown(A, 'b22', 1001, 1)], 'hi', toCard(A)],
    ['is unclear with two open', [shown(A, 'k47', 900), shown(B, 'b22', 950)], 'hi', unclear(B)],
    [
      'is unclear 59 s after another closed',
      [shown(A, 'k47', 900), shown(B, 'b22', 910), closed(B, 941)],
      'hi',
      unclear(A),
    ],
    ['is clear a minute after', [shown(A, 'k47', 900), shown(B, 'b22', 910), closed(B, 940)], 'hi', toCard(A)],
    [
      'is not held up by the card of a machine that died',
      [shown(B, 'b22', 100), shown(A, 'k47', 900)],
      'hi',
      toCard(A),
    ],
    ['follows its code', [shown(A, 'k47', 900), shown(B, 'b22', 950)], 'K47: hi', toCard(A)],
    [
      "follows a closed card's code, to be told late",
      [shown(B, 'b22', 800), closed(B, 810), shown(A, 'k47', 900)],
      'b22 hi',
      toCard(B),
    ],
    ['is unclear with a mistyped code', [shown(A, 'k47', 900)], 'k48 hi', unclear(A, 'unknown-code')],
    [
      'is unclear when two machines drew one code',
      [shown(A, 'k47', 900), shown(B, 'k47', 900)],
      'k47 hi',
      unclear(A, 'unknown-code'),
    ],
  ];
  for (const [name, tags, text, expected] of cases) {
    it(`${name}, in whatever order the cards are replayed`, () => {
      const orders = fc.shuffledSubarray([...tags, ...tags], { minLength: 2 * tags.length });
      fc.assert(
        fc.property(orders, (order) => assert.deepEqual(addressee(order, text), expected)),
        { ...RUNS, numRuns: 20 },
      );
    });
  }

  it('can name each of a thousand open cards', () => {
    const board = new Board();
    const draws = fc.sample(fc.noBias(fc.nat()), { seed: RUNS.seed, numRuns: 40_000 });
    const codes = Array.from({ length: 1000 }, (_, index) => {
      const code = board.freshCode((below) => draws.pop()! % below);
      assert.ok(board.read(openTag(String(index).padStart(8, '0'), 0, code, 600), 900));
      return code;
    });
    assert.equal(new Set(codes).size, 1000);
  });
});

describe('text for an approval', () => {
  const cases: [string, string | undefined | false][] = [
    ['no', undefined],
    ['Deny.', undefined],
    ['NO, use git clean', 'use git clean'],
    ['deny: too wide', 'too wide'],
    ['nope', false],
    ['no-op is fine', false],
    ['wait, let me check', false],
    ['yes', false],
  ];
  for (const [text, reason] of cases) {
    it(`"${text}" ${reason === false ? 'gets a hint' : 'denies'}`, () => {
      const move = moveOfText(text, 'k47', undefined);
      if (reason === false) assert.equal(move.kind, 'hint');
      else assert.deepEqual(move, { kind: 'decide', answer: { status: 'denied', reason } });
    });
  }

  it('never approves', () => {
    const words = fc.array(fc.oneof(fc.constantFrom('approve', 'yes', 'no', 'session', 'ok'), fc.string()));
    const holds = fc.property(words, (all) => {
      const move = moveOfText(all.join(' '), 'k47', undefined);
      return move.kind === 'hint' || (move.kind === 'decide' && move.answer.status === 'denied');
    });
    fc.assert(holds, RUNS);
  });
});

describe("a button's body", () => {
  const body = buttonBody('secret', 'topic', { id: 'request01', step: 0, choice: 'deny' });
  const passes = (text: string, secret = 'secret', topic = 'topic') => {
    const tap = readTap(text);
    return tap !== undefined && isGenuine(secret, topic, tap);
  };

  it('holds for its own request and topic alone', () => {
    assert.deepEqual([passes(body), passes(body, 'other'), passes(body, 'secret', 'other')], [true, false, false]);
  });

  it('holds after no edit', () => {
    const holds = fc.property(fc.nat(body.length), fc.nat(4), fc.string({ maxLength: 8 }), (at, length, insert) => {
      const edited = body.slice(0, at) + insert + body.slice(at + length);
      return edited === body || !passes(edited);
    });
    fc.assert(holds, RUNS);
  });
});
