import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { ClosedRequest, Outcome } from '../../core/requests/outcome';
import { describeOutcome, describeSession, summarize } from '../../core/requests/wording';
import { headline } from '../../core/text';
import { Icon, outcomeIcon } from './icon';

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

export function Recent({ closed }: { closed: ClosedRequest[] }): VNode | null {
  const rows = useMemo(() => closed.map(row), [closed]);
  if (rows.length === 0) return null;
  return (
    <section class="recent" aria-labelledby="recent-title">
      <h2 id="recent-title">Recent</h2>
      <ul>{rows}</ul>
    </section>
  );
}

function row({ request, outcome, closedAt }: ClosedRequest): VNode {
  const words = wordsOf(outcome);
  return (
    <li key={request.id} title={`${describeSession(request.origin)}\n${summarize(request, 500)}\n${words}`.trim()}>
      <Icon name={outcomeIcon(outcome)} />
      <span class={request.body.kind === 'approval' ? 'subject mono' : 'subject'}>{summarize(request, 200)}</span>
      <span class="time">{TIME.format(closedAt)}</span>
      <span class="outcome">
        {describeOutcome(outcome)}
        {words && `: ${words}`}
      </span>
    </li>
  );
}

/** What the person said, beyond yes or no. */
export function wordsOf(outcome: Outcome): string {
  if (outcome.status === 'answered') return headline(outcome.answers.map((list) => list.join(', ')).join('; '), 200);
  return outcome.status === 'denied' ? headline(outcome.reason ?? '', 200) : '';
}
