import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { View } from '../core/page/messages';
import { describeDuration, headline } from '../core/text';
import { Button } from '../webview/form/controls';
import { RequestForm } from '../webview/form/request-form';
import { useRedraw } from '../webview/redraw';
import { Ended } from './ended';
import { LoginForm } from './login-form';
import { Notice } from './notice';
import { Hindered } from './obstacles';
import type { Visit } from './visit';

const GUARD_MS = 500;
const URGENT_MS = 60_000;

interface Props {
  visit: Visit;
  /** The link is not encrypted, although this browser has a key for its topic. */
  isSuspect?: boolean;
}

export function RequestScreen({ visit, isSuspect }: Props): VNode {
  useLive(visit);
  const { view, ending, obstacle, reach, channel } = visit;
  const wantsLogin = reach === 'login' || reach === 'refused-login';
  if (ending && reach !== 'connecting') return <Ended visit={visit} ending={ending} />;
  if (obstacle) return <Hindered by={obstacle} />;
  if (wantsLogin) {
    const logIn = (user: string, password: string): void => channel.logIn?.(user, password);
    return <LoginForm host={channel.peer} wasRefused={reach === 'refused-login'} onLogin={logIn} />;
  }
  if (view && reach !== 'connecting') return <Open visit={visit} view={view} isSuspect={isSuspect} />;
  if (reach !== 'offline') return <p class="waiting">Opening the request…</p>;
  return (
    <Notice mark="alert" title={`Cannot reach ${channel.peer}`}>
      <p>The request will appear as soon as there is a connection.</p>
      <Button onPress={() => visit.connect()}>Try again</Button>
    </Notice>
  );
}

function Open({ visit, view, isSuspect }: Props & { view: View }): VNode {
  const { request, noApprove } = view;
  const { project, branch, agentName, host, sessionTitle } = request.origin;
  const { draft, leftMs, sending } = visit;
  const hasMoved = useJustChanged(`${sending.state} ${visit.reach}`);
  const guarded = hasMoved || sending.state === 'sending' || sending.state === 'unconfirmed';
  const form = useMemo(
    () => (
      <RequestForm
        request={request}
        noApprove={noApprove}
        draft={draft}
        guarded={guarded}
        onDraft={(next) => visit.keepDraft(next)}
        onAnswer={(answer) => visit.answer(answer)}
      />
    ),
    [view, draft, guarded],
  );
  return (
    <>
      <header>
        <h1>
          {headline(project, 60)} <span class="branch">{headline(branch ?? '', 60)}</span>
        </h1>
        <span class={leftMs < URGENT_MS ? 'time urgent' : 'time'}>
          {leftMs > 0 ? `${describeDuration(leftMs)} left` : 'Time is up'}
        </span>
        <p class="hint">{headline([agentName, host, sessionTitle].filter(Boolean).join(' · '), 160)}</p>
      </header>
      {isSuspect && (
        <p class="banner warning">This link is not encrypted. Anyone who knows your topic could have made it.</p>
      )}
      <div class={`request ${request.body.kind}-request`}>{form}</div>
      <div class="progress" role="status">
        <Progress visit={visit} />
      </div>
    </>
  );
}

function Progress({ visit }: Props): VNode | null {
  const { sending, reach, channel } = visit;
  const banner = (title: string, advice: string, retry?: string): VNode => (
    <div class="banner warning">
      <p>
        <b>{title}</b>
        {advice}
      </p>
      {retry && <Button onPress={() => visit.retry()}>{retry}</Button>}
    </div>
  );
  switch (sending.state) {
    case 'idle':
      return reach === 'offline' ? banner('Offline.', `Cannot reach ${channel.peer}. What you type is kept.`) : null;
    case 'sending':
      return <p class="banner passing">Waiting for your computer to take the answer…</p>;
    case 'unconfirmed':
      return banner(
        'Not confirmed.',
        'Your computer has not replied, and may be asleep or offline. The answer counts if it gets there in time.',
        'Send again',
      );
    case 'failed':
      return banner('That did not go through.', `${sending.problem} Your answer is kept.`, 'Retry');
    case 'refused':
      return banner('Not accepted.', sending.problem);
  }
}

/** A tap that was meant for the card, or for a button that a banner has just pushed away, must not land on Approve. */
function useJustChanged(layout: string): boolean {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    setSettled(undefined);
    const timer = setTimeout(() => setSettled(layout), GUARD_MS);
    return () => clearTimeout(timer);
  }, [layout]);
  return settled !== layout;
}

/** Follows the visit and the clock. A phone cuts the connections of a page that is out of sight. */
function useLive(visit: Visit): void {
  const redraw = useRedraw();
  useLayoutEffect(() => {
    const left = new AbortController();
    const stop = visit.changed.add(redraw);
    const ticking = setInterval(redraw, 1000);
    const resume = (): void => (document.hidden || visit.reach.endsWith('login') ? undefined : visit.connect());
    addEventListener('online', resume, { signal: left.signal });
    addEventListener('visibilitychange', resume, { signal: left.signal });
    visit.connect();
    return () => {
      left.abort();
      stop();
      clearInterval(ticking);
      visit.dispose();
    };
  }, [visit]);
}
