import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Subject } from '../../core/requests/request';
import { visibleContent } from '../../core/requests/subject';
import { diffRuns, type Run } from './diff-runs';
import { drawRuns } from './runs';

/** A diff, a plan or a tool's input. Like a command it has no scroll bar, so Approve comes only after its end. */
export function SubjectBlock({ subject }: { subject: Subject }): VNode {
  return useMemo(() => {
    const text = visibleContent(subject.content);
    const runs: Run[] = subject.type === 'edit' ? diffRuns(text) : [{ kind: 'plain', text }];
    return <pre class={`code content ${subject.type}`}>{drawRuns(runs)}</pre>;
  }, [subject]);
}
