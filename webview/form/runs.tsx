import type { VNode } from 'preact';
import type { Run } from './diff-runs';

export function drawRuns(runs: Run[]): VNode[] {
  return runs.map((run, index) => (
    <span key={index} class={run.kind}>
      {run.text}
    </span>
  ));
}
