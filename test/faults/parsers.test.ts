// The shell parser, the masks, typed answers, agents' payloads and config edits are fuzzed beside their own tests.
import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import fc from 'fast-check';
import { readDuration } from '../../cli/snooze';
import { findLast } from '../../core/agents/transcript';
import { UserError } from '../../core/errors';
import { readLines } from '../../core/lines';
import { pageAddress, readLink } from '../../core/page/link';
import { Board } from '../../core/phone/board';
import { pauseAfter, refusalOf } from '../../core/phone/ntfy/failure';
import { buttonBody, isGenuine, readTap } from '../../core/phone/taps';
import { parseRules } from '../../core/risk/user-rules';
import { describeCheckout } from '../../core/sessions/checkout';
import { isKeyName, KEYS } from '../../core/settings/keys';
import { Settings } from '../../core/settings/settings';
import { createSandbox } from '../rig/sandbox';

const RUNS = { seed: 1, numRuns: 1000 };
const PUNCTUATION = [' ', '\t', '\n', '\r\n', '"', "'", '`', '#', '=', ':', '\\', '\0', '\uFEFF'];

/** The format's own words among random characters, which gets further into a parser than noise does. */
const soupOf = (...words: string[]) =>
  fc
    .array(
      fc.oneof(
        { weight: 3, arbitrary: fc.constantFrom(...words) },
        { weight: 2, arbitrary: fc.constantFrom(...PUNCTUATION) },
        fc.string({ unit: 'binary', maxLength: 3 }),
      ),
      { maxLength: 30, size: 'max' },
    )
    .map((parts) => parts.join(''));

describe('whatever the text,', () => {
  it('lines are the same wherever the stream is cut', async () => {
    const property = fc.asyncProperty(soupOf('{}', '家', '😀'), fc.integer({ min: 1, max: 9 }), async (text, size) => {
      const [stream, bytes, lines] = [new PassThrough(), Buffer.from(text), new Array<string>()];
      readLines(stream, 1000, (line) => lines.push(line));
      for (let at = 0; at < bytes.length; at += size) stream.write(bytes.subarray(at, at + size));
      await finished(stream.end());
      assert.deepEqual(lines, text.split('\n').slice(0, -1));
    });
    await fc.assert(property, RUNS);
  });

  it('a changed tap is never genuine', () => {
    const genuine = buttonBody('secret', 'topic', { id: 'abcdefgh12', step: 0, choice: 'deny' });
    const at = fc.nat(genuine.length);
    const insert = fc.oneof(fc.constantFrom('approve', '1', ' ', '\n'), fc.string({ unit: 'binary', maxLength: 2 }));
    const property = fc.property(at, fc.nat(4), insert, (from, removed, inserted) => {
      const body = genuine.slice(0, from) + inserted + genuine.slice(from + removed);
      const tap = readTap(body);
      assert.equal(tap !== undefined && isGenuine('secret', 'topic', tap), body === genuine);
    });
    fc.assert(property, RUNS);
  });

  it('tags on the topic never send coded text to a card with another code', () => {
    const tags = fc.array(soupOf('tb-', 'tb-0123abcd', 'tb-89abcdef-0-k34-60', '-0-', 'k34', '-60'));
    const property = fc.property(tags, soupOf('j23 ', 'k34 ', 'no'), (junk, typed) => {
      const board = new Board();
      assert.ok(board.read('tb-0123abcd-0-j23-60', 100));
      for (const tag of junk) board.read(tag, 100);
      const to = board.addressee(`k34 ${typed}`, 101);
      assert.ok(to.kind !== 'card' || to.mark !== '0123abcd');
    });
    fc.assert(property, RUNS);
  });

  it('a link to the page is refused, or names a web server and is written back the same', () => {
    const place = { server: 'https://a.example/ntfy', topic: 'topic' };
    const genuine = pageAddress('', { kind: 'note', ...place, sealed: 'abc' }).slice(1);
    const property = fc.property(fc.nat(genuine.length), fc.nat(3), fc.string({ maxLength: 3 }), (at, cut, added) => {
      const link = readLink(genuine.slice(0, at) + added + genuine.slice(at + cut));
      if (!link) return;
      assert.match('server' in link ? link.server : '', /^https?:\/\/[^\s@?#/]+(\/[^\s?#]*)?$/);
      assert.deepEqual(readLink(pageAddress('', link).slice(1)), link);
    });
    fc.assert(property, RUNS);
  });

  it('a config gives each key a value, and problems of one line', () => {
    const names = Object.keys(KEYS).filter(isKeyName);
    const property = fc.property(soupOf(...names, 'export ', '\n', '=', '1', 'https://a.example'), (text) => {
      const settings = new Settings('config', text);
      for (const name of names) assert.notEqual(settings.get(name), undefined);
      for (const problem of settings.problems()) assert.match(problem, /^[ -~…]+\.$/);
    });
    fc.assert(property, RUNS);
  });

  it('each line of the rules is a rule, a problem or a comment, and hides no other', () => {
    const property = fc.property(soupOf('allow ', 'deny ', 'ASK: ', 'rm', '*', '&&', '\n'), (junk) => {
      const lines = `${junk}\ndeny make release`.split(/\r\n?|\n/);
      const { rules, problems } = parseRules(lines.join('\n'));
      assert.deepEqual(rules.at(-1), { action: 'deny', words: ['make', 'release'], line: lines.length });
      const meant = lines.filter((line) => line.includes('\0') || !/^\s*(#|$)/.test(line));
      assert.equal(rules.length + problems.length, meant.length);
    });
    fc.assert(property, RUNS);
  });

  it('a duration is a time or is refused', () => {
    const words = fc.array(fc.constantFrom('1', '30', '.', 'h', 'm', 'min', 's', 'd', ' ', '-', 'e9', 'off', '٣'));
    const property = fc.property(words, (parts) => {
      let ms: number;
      try {
        ms = readDuration(parts.join(''));
      } catch (error) {
        return assert.ok(error instanceof UserError);
      }
      assert.ok(Number.isFinite(ms) && ms >= 0, String(ms));
    });
    fc.assert(property, RUNS);
  });

  it("a server's refusal is one plain line and a pause that is a number", () => {
    const access = { server: 'https://a.example', token: null, proxy: null, caFile: null };
    const body = fc.oneof(
      soupOf('<html>'),
      soupOf('\u001b[2J').map((error) => JSON.stringify({ code: 40001, error })),
    );
    const pause = fc.constantFrom('5', '-5', 'Infinity', '1e999', 'Fri, 31 Dec 1999 23:59:59 GMT', undefined);
    const property = fc.property(fc.constantFrom(302, 400, 401, 413, 429, 503), body, pause, (...reply) => {
      const failure = refusalOf(access, ...reply);
      assert.doesNotMatch(failure.message, /\p{Cc}/u);
      assert.ok(Number.isFinite(pauseAfter(failure, 0)) && pauseAfter(failure, 0) > 0);
    });
    fc.assert(property, RUNS);
  });

  it("a transcript's last whole line is found, and git's files give a project", async () => {
    const sandbox = await createSandbox();
    const property = fc.property(soupOf('{', '}', '{"a":1}', 'ref: ', 'refs/heads/', '..'), (junk) => {
      const file = sandbox.write('transcript', `${junk}\n{"said":"last"}\n${junk}`);
      assert.equal(
        findLast(file, (line) => line.text('said')),
        'last',
      );
      sandbox.write(`${sandbox.project}/.git/HEAD`, junk);
      const { project, branch = 'none' } = describeCheckout(sandbox.project);
      assert.equal(project, 'shop');
      assert.match(branch, /^\S{1,200}$/);
    });
    fc.assert(property, { ...RUNS, numRuns: 200 });
  });
});
