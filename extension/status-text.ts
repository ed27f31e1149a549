import type { PhoneStatus, Snapshot } from '../core/hub/snapshot';
import { describeOrigin, summarize } from '../core/requests/wording';

export interface Status {
  icon: string;
  text: string;
  /** For screen readers. */
  label: string;
  tooltip: string;
  isWaiting: boolean;
}

const LISTED = 8;

const PHONE_STATES: Record<PhoneStatus['state'], string> = {
  off: 'off',
  idle: 'ready',
  connecting: 'connecting',
  connected: 'connected',
  failed: 'not working',
};

export function statusOf({ open, phone, snoozedUntil }: Snapshot, trouble: string | undefined, now: number): Status {
  if (trouble)
    return { icon: 'error', text: 'TaskBell', label: 'TaskBell has stopped', tooltip: trouble, isWaiting: false };
  const isWaiting = open.length > 0;
  const isSnoozed = snoozedUntil !== undefined && snoozedUntil > now;
  const summary = isWaiting ? `${open.length} waiting for you` : 'Nothing is waiting';
  const lines = [
    summary,
    ...open.slice(0, LISTED).map((request) => `• ${describeOrigin(request.origin)}: ${summarize(request, 60)}`),
    ...(open.length > LISTED ? [`• and ${open.length - LISTED} more`] : []),
    '',
    `Phone: ${PHONE_STATES[phone.state]}. ${phone.detail}`,
    ...(isSnoozed ? [`Pings are snoozed until ${new Date(snoozedUntil).toLocaleString(undefined, UNTIL)}.`] : []),
  ];
  const restingIcon = isSnoozed ? 'bell-slash' : 'bell';
  return {
    icon: phone.state === 'failed' ? 'warning' : isWaiting ? 'bell-dot' : restingIcon,
    text: isWaiting ? `${open.length} waiting` : 'TaskBell',
    label: `TaskBell: ${summary}`,
    tooltip: lines.join('\n'),
    isWaiting,
  };
}

/** With the zone, since a remote machine's may not be the user's. */
const UNTIL: Intl.DateTimeFormatOptions = {
  weekday: 'short',
  hour: 'numeric',
  minute: '2-digit',
  timeZoneName: 'short',
};
