import assert from 'node:assert/strict';
import fc from 'fast-check';
import { choiceProblem, readTypedChoice } from '../../core/requests/answers';
import { questionBody } from '../../core/requests/questions';
import { headline, shorten, visibleCommand, visibleText } from '../../core/text';

const questionOf = (options: string[], more = {}) =>
  questionBody([{ question: 'Which?', options, ...more }]).questions[0]!;
const COLOURS = ['Red', 'Green, dark', 'Blue'];

describe('a typed answer', () => {
  const cases: [string[], object, string, string[] | undefined][] = [
    [COLOURS, {}, '2', ['Green, dark']],
    [COLOURS, {}, ' green, DARK ', ['Green, dark']],
    [COLOURS, {}, '4', undefined],
    [COLOURS, {}, '0', undefined],
    [COLOURS, {}, '1 3', undefined],
    [COLOURS, {}, 'wait, let me check', undefined],
    [COLOURS, { multiSelect: true }, '3, 1 3', ['Blue', 'Red']],
    [COLOURS, { multiSelect: true }, 'red,blue', ['Red', 'Blue']],
    [COLOURS, { multiSelect: true }, '1 9', undefined],
    [COLOURS, { multiSelect: true }, ',', undefined],
    [COLOURS, { allowFreeText: true }, 'Pink', ['Pink']],
    [['1', '2', '4', '8'], {}, '4', ['4']],
    [['1', '2', '4', '8'], {}, '3', undefined],
    [[], {}, '2', ['2']],
    [[], {}, '  ', undefined],
  ];
  for (const [options, more, line, expected] of cases) {
    it(`reads "${line}" among ${JSON.stringify([options, more])}`, () => {
      assert.deepEqual(readTypedChoice(questionOf(options, more), line), expected);
    });
  }

  it('is always valid or refused, and an option typed as it stands is that option', () => {
    const options = fc.uniqueArray(fc.stringMatching(/^[a-cA-C1-3]([a-c1-3, ]?[a-c1-3])?$/), {
      minLength: 1,
      maxLength: 6,
    });
    const flags = fc.record({ multiSelect: fc.boolean(), allowFreeText: fc.boolean() });
    const property = fc.property(options, flags, fc.stringMatching(/^[a-c0-4, ]{0,6}$/), (labels, more, line) => {
      const question = questionOf(labels, more);
      const chosen = readTypedChoice(question, line);
      if (chosen) assert.equal(choiceProblem(question, chosen), undefined);
      for (const label of labels) assert.deepEqual(readTypedChoice(question, label), [label]);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('the limits of a question', () => {
  const options = (count: number) => Array.from({ length: count }, (_, index) => `option ${index}`);

  it('takes what is at a limit, and names the limit past it', () => {
    assert.equal(questionOf(options(30)).options.length, 30);
    assert.throws(() => questionOf(options(31)), /31 options and the limit is 30/);
    assert.equal(questionBody([{ question: '?' }], 'é'.repeat(128 * 1024)).context?.length, 128 * 1024);
    assert.throws(
      () => questionBody([{ question: '?' }], `${'é'.repeat(128 * 1024)}.`),
      /context is over the limit of 256 KiB/,
    );
    assert.throws(() => questionBody([]), /1 to 5 questions/);
    assert.throws(
      () => questionBody(options(6).map((question) => ({ question }))),
      /1 to 5 questions at a time, not 6/,
    );
    assert.throws(() => questionOf(['a', ' ']), /option is empty/);
  });
});

describe('text on show', () => {
  it('spells out what a command would hide', () => {
    assert.equal(
      visibleCommand('ls\u202e\u200b\r\x1b[2K\u00a0\tx\né'),
      'ls⟨U+202E⟩⟨U+200B⟩⟨U+000D⟩⟨U+001B⟩[2K⟨U+00A0⟩⟨TAB⟩x\né',
    );
  });

  it('keeps emoji and tabs in prose, but no terminal escape', () => {
    assert.equal(visibleText('👩‍💻\tok\r\n\x1b]0;x\x07'), '👩‍💻\tok\n⟨U+001B⟩]0;x⟨U+0007⟩');
  });

  it('cuts within the length, and never inside a character', () => {
    const property = fc.property(fc.string({ unit: 'binary' }), fc.integer({ min: 1, max: 12 }), (text, length) => {
      for (const cut of [shorten(text, length), headline(text, length)]) {
        assert.ok(cut.length <= length);
        assert.doesNotMatch(cut, /\p{Cs}/u);
      }
    });
    fc.assert(property, { seed: 2, numRuns: 500 });
  });
});
