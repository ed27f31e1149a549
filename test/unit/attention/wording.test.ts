import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readDuration } from '../../../cli/snooze';
import { wordPing, wordRequest } from '../../../core/attention/wording';
import { questionBody } from '../../../core/requests/questions';
import { Settings } from '../../../core/settings/settings';
import { visibleCommand } from '../../../core/text';
import { approvalOf, ORIGIN } from '../../rig/fake-hub';

const settings = (overrides = {}) => new Settings('config', '', overrides);
const origin = { ...ORIGIN, branch: 'main' };
const ping = (more = {}) => ({ id: 'abcdefgh', event: 'done', message: 'It works.', origin, createdAt: 0, ...more });
const words = (body, overrides = {}) =>
  wordRequest({ id: 'abcdefgh', origin, body, createdAt: 0, expiresAt: 1 }, settings(overrides));
const labels = (body) => words(body).choices.map(({ label }) => label);
const TOKEN = `ghp_${'a1B2c3D4e'.repeat(4)}`;

describe('the wording of a ping', () => {
  for (const [more, title] of [
    [{ tookMs: 65_000 }, 'shop (main): Robot finished in 1 min'],
    [{ event: 'error' }, 'shop (main): Robot failed'],
    [{ event: 'waiting', tookMs: 1000 }, 'shop (main): Robot is waiting for you'],
    [{ event: 'ci-failed' }, 'shop (main): ci-failed'],
    [{ event: 'constructor', title: 'Two\nlines' }, 'shop (main): Two lines'],
  ] as const) {
    it(`names the project: ${title}`, () => assert.equal(wordPing(ping(more), settings()).title, title));
  }

  it('fills placeholders once, and keeps braces that are none', () => {
    const own = settings({
      TITLE_CI_FAILED: '{Project} on {host} {nope}',
      MESSAGE_CI_FAILED: '{message} ({duration})',
    });
    const worded = wordPing(ping({ event: 'ci-failed', message: '$& {branch}', tookMs: 5000 }), own);
    assert.deepEqual(worded, { title: 'shop on desk {nope}', body: '$& {branch} (5 s)' });
  });

  for (const [message, body] of [
    ['## Done\nI fixed **the cart**.', 'Done: I fixed the cart.'],
    [
      '**Changes**\r\n- *New* `a_b.ts`\r\n* See [the **log**](docs/log.md)\n\n---',
      'Changes: • New a_b.ts • See the log',
    ],
    ['> Run:\n```sh\n# all **of** it\n```\n| a | b |\n|---|---|\n| 1 | 2 |', 'Run: # all **of** it • a, b • 1, 2'],
    [
      'Kept src/**/*.ts, *.js, `**a**`, 2 * 3 * 4, __init__.py',
      'Kept src/**/*.ts, *.js, **a**, 2 * 3 * 4, __init__.py',
    ],
    ['The **password** is hunter2x now', 'The password is ‹masked› now'],
  ]) {
    it(`reads Markdown as plain text: ${body}`, () => assert.equal(wordPing(ping({ message }), settings()).body, body));
  }

  it('masks a secret that the cut would have halved', () => {
    assert.doesNotMatch(wordPing(ping({ message: `${'word '.repeat(36)}${TOKEN}` }), settings()).body, /ghp_/);
  });

  it("keeps a script's message whole, and is never empty", () => {
    const message = 'line\n'.repeat(200).trim();
    assert.equal(wordPing(ping({ event: 'notify', message }), settings()).body, message);
    assert.equal(wordPing(ping({ message: ' ' }), settings()).body, 'Robot finished');
  });
});

describe("a request's banner", () => {
  it('has Approve only under the whole command, whatever the wording', () => {
    const command = fc.oneof(fc.string({ maxLength: 120, size: 'max' }), fc.string({ unit: 'binary', maxLength: 20 }));
    let approvable = 0;
    fc.assert(
      fc.property(command, fc.constantFrom('', 'Go on?', 'x'.repeat(300), '{project} {message}'), (text, template) => {
        const { body, choices } = words(approvalOf(text), { MESSAGE_APPROVAL: template });
        if (choices[0]!.label !== 'Approve') return;
        approvable++;
        assert.ok(body.startsWith(`${visibleCommand(text)}\n`));
      }),
      { seed: 7, numRuns: 300 },
    );
    assert.ok(approvable > 50);
  });

  it("adds the user's message to a question, and never puts it in its place", () => {
    const bodyOf = (MESSAGE_QUESTION) => words(questionBody([{ question: 'Name it' }]), { MESSAGE_QUESTION }).body;
    assert.deepEqual(['Psst', '{host} asks: {message}', '{message}'].map(bodyOf), [
      'Name it\nPsst',
      'Name it\ndesk asks',
      'Name it',
    ]);
  });

  it('has only Deny for a command that is long, has several lines or holds a secret', () => {
    for (const command of [`rm ${'x'.repeat(78)}`, 'ls\nrm -rf src', `T=${TOKEN} rm x`]) {
      assert.deepEqual(labels(approvalOf(command)), ['Deny']);
    }
    assert.deepEqual(labels(approvalOf(`rm ${'x'.repeat(77)}`)), ['Approve', 'Deny']);
  });

  it('has buttons only for one short question with up to three short options', () => {
    const ask = (more) => ({ question: 'Which?', options: ['A', 'B'], ...more });
    assert.deepEqual(labels(questionBody([ask({})])), ['A', 'B']);
    for (const more of [
      { multiSelect: true },
      { options: ['A', 'B', 'C', 'D'] },
      { options: ['A', 'B'.repeat(21)] },
      { question: 'Why? '.repeat(50) },
    ]) {
      assert.deepEqual(labels(questionBody([ask(more)])), []);
    }
    assert.deepEqual(labels(questionBody([ask({}), ask({})])), []);
  });
});

describe("a snooze's duration", () => {
  for (const [text, minutes] of Object.entries({
    '30m': 30,
    '45': 45,
    '1h30m': 90,
    '1.5H': 90,
    '2 hours': 120,
    '90s': 1.5,
    '1d': 1440,
    OFF: 0,
    '0': 0,
  })) {
    it(`reads ${text}`, () => assert.equal(readDuration(text), minutes * 60_000));
  }

  it('refuses the rest', () => {
    for (const text of ['', 'soon', '-5m', '5ms', '1h30', '1..5', '2 months'])
      assert.throws(() => readDuration(text), /Try 30m/);
    assert.throws(() => readDuration('8d'), /7 days at most/);
  });
});
