import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { isFollowUp } from '../../core/requests/follow-up';
import type { Outcome } from '../../core/requests/outcome';
import type { Request } from '../../core/requests/request';
import { describeOutcome, describeSession, summarize } from '../../core/requests/wording';
import { describeDuration, headline } from '../../core/text';
import { Button } from '../form/controls';
import { EMPTY_DRAFT, typedTextOf } from '../form/draft';
import { RequestForm } from '../form/request-form';
import { Icon, outcomeIcon } from './icon';
import { wordsOf } from './recent';
import type { InboxStore } from './store';

interface CardProps {
  store: InboxStore;
  request: Request;
}

const URGENT_MS = 60_000;

export function OpenCard({ store, request, guarded: hasMoved }: CardProps & { guarded: boolean }): VNode {
  const { id, body, origin, expiresAt } = request;
  const draft = store.drafts.get(id) ?? EMPTY_DRAFT;
  const guarded = hasMoved || store.sent.has(id);
  const refusal = store.refusals.get(id);
  const push = store.snapshot?.phone.pushes[id];
  const leftMs = expiresAt - store.now();
  const left = describeDuration(leftMs);
  const isUrgent = leftMs < URGENT_MS;

  // Each key press renders the whole list, so a card that has not changed must cost nothing.
  return useMemo(
    () => (
      <article class="card" id={id} tabIndex={-1} aria-labelledby={`${id}-origin ${id}-prompt-0`}>
        <header>
          <Icon name={isFollowUp(request) ? 'yes' : body.kind} />
          <span class="origin" id={`${id}-origin`} title={describeSession(origin)}>
            <b>{headline(origin.project, 60)}</b> {headline(origin.branch ?? '', 60)}
            <span class="agent">
              {headline([origin.agentName, origin.sessionTitle].filter(Boolean).join(' · '), 120)}
            </span>
          </span>
          {!isFollowUp(request) && <span class={isUrgent ? 'time urgent' : 'time'}>{left} left</span>}
        </header>
        <RequestForm
          request={request}
          draft={draft}
          guarded={guarded}
          onDraft={(next) => store.keepDraft(id, next)}
          onAnswer={(answer) => store.answer(id, answer)}
        />
        {refusal && (
          <p class="problem" role="alert">
            {refusal}
          </p>
        )}
        {push?.state === 'failed' && (
          <div class="notice">
            <Icon name="warning" />
            <p>Not sent to your phone: {push.cause}</p>
          </div>
        )}
      </article>
    ),
    [request, draft, guarded, refusal, push?.state, push?.cause, left, isUrgent],
  );
}

/** A request that closed elsewhere while it was being answered here. */
export function ClosedCard({ store, request, outcome }: CardProps & { outcome: Outcome }): VNode {
  const { id } = request;
  const typed = typedTextOf(store.drafts.get(id) ?? EMPTY_DRAFT);
  const words = wordsOf(outcome);
  return (
    <article class="card closed" id={id} tabIndex={-1} aria-labelledby={`${id}-outcome`}>
      <header>
        <Icon name={outcomeIcon(outcome)} />
        <b id={`${id}-outcome`} role="alert">
          {store.refusals.get(id) ?? describeOutcome(outcome)}
        </b>
      </header>
      <div class="form">
        <p>{summarize(request, 200)}</p>
        {words && <p class="hint">{words}</p>}
        {typed && <p class="hint">What you typed was not sent:</p>}
        {typed && <pre class="code unsent">{typed}</pre>}
        <div class="actions">
          <Button onPress={() => store.keepDraft(id, undefined)}>Close</Button>
        </div>
      </div>
    </article>
  );
}
