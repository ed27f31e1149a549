import type { VNode } from 'preact';
import type { Ending } from '../core/page/messages';
import { unpackAnswer } from '../core/page/replies';
import { describeOrigin, summarize } from '../core/requests/wording';
import { visibleText } from '../core/text';
import { typedTextOf } from '../webview/form/draft';
import { type Mark, Notice } from './notice';
import type { Visit } from './visit';

const UNANSWERED: Record<string, string> = { expired: 'Expired', withdrawn: 'No longer needed' };

export function Ended({ visit, ending }: { visit: Visit; ending: Ending }): VNode {
  const { view, accepted, draft, hasTried } = visit;
  const isNo = ending.status === 'denied' || ending.status === 'dismissed';
  const hasFailed = ending.delivery === 'failed';
  const title = accepted ? 'Sent' : (UNANSWERED[ending.status] ?? 'Already answered');
  const mark: Mark = accepted && !hasFailed && ending.delivery !== 'sent' ? (isNo ? 'stop' : 'good') : 'late';
  const answer = view && accepted && unpackAnswer(view.request.body, accepted.answer);
  const unsent = accepted ? '' : typedTextOf(draft);
  return (
    <Notice mark={mark} title={hasFailed ? 'Not delivered' : title}>
      <p>
        {visibleText(ending.words)}.{hasTried && !accepted && ' The answer from this page was not used.'}
      </p>
      {view && (
        <div class="recap">
          <p class="hint">{describeOrigin(view.request.origin)}</p>
          <p class={view.request.body.kind === 'approval' ? 'mono' : undefined}>{summarize(view.request, 200)}</p>
          {answer?.status === 'answered' &&
            answer.answers.map((chosen, step) => (
              <p class="chosen" key={step} dir="auto">
                {visibleText(chosen.join(', '))}
              </p>
            ))}
        </div>
      )}
      {unsent && (
        <div class="recap">
          <p class="hint">What you typed</p>
          <p class="unsent">{unsent}</p>
        </div>
      )}
    </Notice>
  );
}
