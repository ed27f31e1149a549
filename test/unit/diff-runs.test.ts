import assert from 'node:assert/strict';
import fc from 'fast-check';
import { diffRuns } from '../../webview/form/diff-runs';

const kinds = (text: string) => diffRuns(text).map(({ kind }) => kind);

describe('colouring a context', () => {
  it('tells file names from changed lines', () => {
    const diff = '--- a/x.sql\n+++ b/x.sql\n@@ -1,2 +1 @@\n--- a comment\n-old\n+new\n same';
    assert.deepEqual(kinds(diff), ['header', 'removed', 'added', 'plain']);
  });

  it('colours bare changed lines, and leaves a list alone, also above a diff', () => {
    assert.deepEqual(kinds('-old\n+new'), ['removed', 'added']);
    assert.deepEqual(kinds('Plan:\n- one\n- two'), ['plain']);
    assert.deepEqual(kinds('- one\n@@ -1 +1 @@\n-old'), ['plain', 'header', 'removed']);
  });

  it('never changes the text', () => {
    const pieces = fc.array(fc.constantFrom('+', '-', '@@ ', '--- a/', '\n', '\n', 'x', ' '), { maxLength: 40 });
    const keepsText = (parts: string[]) =>
      diffRuns(parts.join(''))
        .map(({ text }) => text)
        .join('') === parts.join('');
    fc.assert(fc.property(pieces, keepsText), { seed: 1 });
  });
});
