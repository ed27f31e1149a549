import assert from 'node:assert/strict';
import fc from 'fast-check';
import { questionBody } from '../../../core/requests/questions';
import type { RequestBody } from '../../../core/requests/request';
import { type OwnWords, requestToast } from '../../../extension/toast-text';
import { approvalOf, ORIGIN, yesOrNo } from '../../rig/fake-hub';

const toastOf = (body: RequestBody, words?: OwnWords, mayAnswer?: boolean) =>
  requestToast({ id: 'abcdefgh', origin: ORIGIN, body, createdAt: 0, expiresAt: 1 }, words, mayAnswer);
const titlesOf = (body: RequestBody) => toastOf(body).buttons.map(({ title }) => title);

describe('a toast for a request', () => {
  it('offers Approve beside a short command', () => {
    assert.match(
      toastOf(approvalOf()).message,
      /^Robot · shop: Run this\? It deletes src\/ and everything in it: rm -rf src$/,
    );
    assert.deepEqual(titlesOf(approvalOf()), ['Approve', 'Deny', 'Review']);
  });

  it("adds the user's note before the request, as text", () => {
    const { message } = toastOf(approvalOf(), { note: '[on desk](command:x)' });
    assert.match(message, /^Robot · shop \(\[on desk\] \(command:x\)\): Run this\?.*: rm -rf src$/);
  });

  it('only leads to the inbox while another toast has answers', () => {
    const buttons = [approvalOf(), yesOrNo()].flatMap((body) => toastOf(body, {}, false).buttons);
    assert.deepEqual(buttons, [{ title: 'Review' }, { title: 'Answer' }]);
  });

  const ALTERED = {
    long: `rm ${'x'.repeat(200)}`,
    'of two lines': 'echo a\nrm -rf ~',
    'with a run of spaces': 'rm "a  b"',
    'with a hidden character': 'rm a\u200bb',
    'with right-to-left letters, which the editor reorders': 'mv א ב',
    'with a link': 'echo [a](command:x); rm -rf ~',
  };
  for (const [name, command] of Object.entries(ALTERED)) {
    it(`has no Approve for a command ${name}`, () =>
      assert.deepEqual(titlesOf(approvalOf(command)), ['Review', 'Deny']));
  }

  it('ends with the exact command whenever it can approve, and never holds a link', () => {
    const text = fc
      .array(fc.constantFrom('rm', ' ', '\n', '\t', ']', '(', '[a', 'command:x)', '\u202e', 'x'.repeat(50)))
      .map((parts) => parts.join(''));
    const property = fc.property(text, text, (command, reason) => {
      const { message, buttons } = toastOf({ kind: 'approval', shell: 'bash', command, reason });
      const approves = buttons.some(({ answer }) => answer?.status === 'approved');
      return !message.includes('](') && (!approves || message.endsWith(`: ${command}`));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('answers a short single choice, even one whose option is named like our own button', () => {
    assert.deepEqual(titlesOf(yesOrNo()), ['Yes', 'No', 'Open Inbox']);
    const [option, ours] = toastOf(questionBody([{ question: 'What next?', options: ['Open Inbox'] }])).buttons;
    assert.deepEqual([option!.answer, ours!.answer], [{ status: 'answered', answers: [['Open Inbox']] }, undefined]);
  });

  it('leads to the inbox for all that it cannot show', () => {
    const choice = { question: 'Which?', options: ['A', 'B'] };
    const bodies = [
      questionBody([choice], 'a diff to read first'),
      questionBody([choice, choice]),
      questionBody([{ ...choice, multiSelect: true }]),
      questionBody([{ ...choice, options: ['A', 'B', 'C', 'D'] }]),
      questionBody([{ ...choice, options: ['A'.repeat(40), 'B'] }]),
      questionBody([{ ...choice, question: 'Which? '.repeat(50) }]),
      questionBody([{ question: 'Name it' }]),
    ];
    for (const body of bodies) assert.deepEqual(titlesOf(body), ['Answer']);
  });
});
