import type { VNode } from 'preact';
import type { Outcome } from '../../core/requests/outcome';

const RING = 'M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13';

const PATHS = {
  question: `${RING}M6.1 6.3a1.9 1.9 0 1 1 2.9 1.6c-.6.4-1 .7-1 1.4M8 11.2v.3`,
  approval:
    'M8 1.5c1.6 1.3 3.4 1.9 5.5 2v4c0 3.2-1.9 5.6-5.5 7c-3.6-1.4-5.5-3.8-5.5-7v-4c2.1-.1 3.9-.7 5.5-2M8 5v3.5M8 10.5v.3',
  warning: 'M8 2l6.5 11.5h-13zM8 6.5v3.3M8 11.5v.3',
  yes: 'M3 8.5l3.3 3.3l6.7-7.6',
  no: 'M4 4l8 8M12 4l-8 8',
  expired: `${RING}M8 4.5V8.3l2.5 1.5`,
  dropped: `${RING}M5.2 8h5.6`,
};

type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon ${name}-icon`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

const OUTCOME_ICONS: Record<Outcome['status'], IconName> = {
  answered: 'yes',
  approved: 'yes',
  denied: 'no',
  expired: 'expired',
  dismissed: 'dropped',
  withdrawn: 'dropped',
};

export function outcomeIcon(outcome: Outcome): IconName {
  if ('delivery' in outcome && outcome.delivery === 'failed') return 'warning';
  // A tick or a cross would claim what the agent has yet to show, so it gets the clock.
  if ('delivery' in outcome && outcome.delivery === 'sent') return 'expired';
  return OUTCOME_ICONS[outcome.status];
}
