import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { visibleText } from '../../core/text';
import { diffRuns } from './diff-runs';
import { drawRuns } from './runs';

/** Text of this many lines fills the box, so its layout can wait until it is scrolled into view. */
const FILLS_BOX = /^(?:[^\n]*\n){40}/;

export function ContextBlock({ text }: { text: string }): VNode {
  return useMemo(
    () => (
      <pre
        class={FILLS_BOX.test(text) ? 'code context long' : 'code context'}
        tabIndex={0}
        role="group"
        aria-label="Context"
      >
        {drawRuns(diffRuns(visibleText(text)))}
      </pre>
    ),
    [text],
  );
}
