import type { VNode } from 'preact';
import { useEffect, useLayoutEffect } from 'preact/hooks';
import type { Snapshot } from '../../core/hub/snapshot';
import type { ViewCommand } from '../../core/inbox/messages';
import { isFollowUp } from '../../core/requests/follow-up';
import type { Outcome } from '../../core/requests/outcome';
import type { Request } from '../../core/requests/request';
import { Button } from '../form/controls';
import { useRedraw } from '../redraw';
import { ClosedCard, OpenCard } from './cards';
import { stepBetweenCards, useCardFocus } from './focus';
import { useGuards } from './guards';
import { Icon } from './icon';
import { Recent } from './recent';
import type { InboxStore } from './store';

export function Inbox({ store }: { store: InboxStore }): VNode {
  const redraw = useRedraw();
  useLayoutEffect(() => store.changed.add(redraw), [store]);
  const isGuarded = useGuards();
  useCardFocus(store);
  const { snapshot, trouble } = store;
  useCountdown(snapshot?.open ?? [], store.now(), redraw);
  if (!snapshot) return <main />;

  const run = (command: ViewCommand) => (): void => store.send({ type: 'run', command });
  const cards = cardsOf(snapshot, store);
  return (
    <main tabIndex={-1}>
      {trouble && (
        <div class="notice" role="alert">
          <Icon name="warning" />
          <p>
            {trouble}{' '}
            <Button look="quiet" onPress={run('runDoctor')}>
              Run Doctor
            </Button>
          </p>
        </div>
      )}
      <section aria-label="Waiting for you" onKeyDown={stepBetweenCards}>
        {cards.map(({ request, outcome }) =>
          outcome ? (
            <ClosedCard key={request.id} store={store} request={request} outcome={outcome} />
          ) : (
            <OpenCard key={request.id} store={store} request={request} guarded={isGuarded(request.id)} />
          ),
        )}
      </section>
      {cards.length === 0 && !trouble && <Welcome isSetUp={store.isSetUp} snapshot={snapshot} run={run} />}
      <Recent closed={snapshot.recent} />
      <p class="spoken" role="status">
        {store.announcement}
      </p>
    </main>
  );
}

function cardsOf(
  { open, followUps = [], recent }: Snapshot,
  store: InboxStore,
): { request: Request; outcome?: Outcome }[] {
  const overtaken = recent.filter(({ request: { id } }) => store.drafts.has(id) && !store.sent.has(id));
  // What holds an agent up comes first.
  return [...[...open, ...followUps].map((request) => ({ request })), ...overtaken].toSorted(
    (a, b) =>
      Number(isFollowUp(a.request)) - Number(isFollowUp(b.request)) || a.request.createdAt - b.request.createdAt,
  );
}

/** Redraws each second in a request's last minutes, seldom before that, and never while nothing waits. */
function useCountdown(open: Request[], now: number, redraw: () => void): void {
  const pauseMs = open.some(({ expiresAt }) => expiresAt - now < 90_000) ? 1000 : 15_000;
  const isWaiting = open.length > 0;
  useEffect(() => {
    const timer = isWaiting ? setInterval(redraw, pauseMs) : undefined;
    return () => clearInterval(timer);
  }, [isWaiting, pauseMs]);
}

interface WelcomeProps {
  isSetUp: boolean;
  snapshot: Snapshot;
  run: (command: ViewCommand) => () => void;
}

function Welcome({ isSetUp, snapshot, run }: WelcomeProps): VNode {
  if (!isSetUp) {
    return (
      <div class="welcome">
        <p>Connect your agents and your phone, and their questions and risky commands will wait for you here.</p>
        <Button look="primary" onPress={run('setUp')}>
          Set Up TaskBell
        </Button>
        <Button onPress={run('askTestQuestion')}>Ask a Test Question</Button>
      </div>
    );
  }
  return (
    <div class="welcome">
      <p>Nothing is waiting for you.</p>
      {snapshot.phone.state === 'off' && <Button onPress={run('pairPhone')}>Pair Phone</Button>}
      {snapshot.recent.length === 0 && <Button onPress={run('askTestQuestion')}>Ask a Test Question</Button>}
    </div>
  );
}
