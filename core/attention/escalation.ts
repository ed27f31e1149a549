// Which surface gets a request or ping, and when. Pure rules.
import type { Settings } from '../settings/settings';
import { hasSeen, type Place, placeOf, type Signs } from './presence';

/** A request or ping that has not run its course. */
export interface Alert {
  kind: 'request' | 'ping';
  createdAt: number;
  /** `spared` means that the user was looking at the agent, so nothing was shown. */
  desk: 'undecided' | 'spared' | 'shown';
  /** Where its agent runs. */
  spot?: string;
}

export interface Rules {
  phoneDelayMs: number;
  whenFocused: boolean;
}

/** What is due now. */
export interface Verdict {
  place: Place;
  /** A ping that the user has seen goes nowhere. */
  seen: boolean;
  desk: boolean;
  phone: boolean;
}

/** PHONE_DELAY=0 hurries the phone. It does not make someone who is typing count as away from their desk. */
const PATIENCE_WITH_NO_DELAY_MS = 60_000;

export function escalate(alert: Alert, signs: Signs, rules: Rules, now: number): Verdict {
  const place = placeOf(signs, alert.spot, now, rules.phoneDelayMs || PATIENCE_WITH_NO_DELAY_MS);
  const isPing = alert.kind === 'ping';
  // With NOTIFY_WHEN_FOCUSED, typing at the agent does not cancel a banner that is still to come.
  const isOwed = rules.whenFocused && alert.desk === 'undecided';
  if (isPing && !isOwed && hasSeen(signs, alert.spot, alert.createdAt)) {
    return { place, seen: true, desk: false, phone: false };
  }
  // Whoever watched a turn end and then switched away needs no banner for it; an open request still needs them.
  const isElsewhere = place === 'elsewhere' && !(isPing && alert.desk === 'spared');
  return {
    place,
    seen: false,
    desk: alert.desk !== 'shown' && (place === 'away' || isElsewhere || rules.whenFocused),
    phone: place === 'away' || now >= phoneDeadline(alert, rules),
  };
}

/** When it goes to the phone wherever the user is. A ping waits for as long as they stay. */
export function phoneDeadline({ kind, createdAt }: Pick<Alert, 'kind' | 'createdAt'>, { phoneDelayMs }: Rules): number {
  return kind === 'request' || phoneDelayMs === 0 ? createdAt + phoneDelayMs : Infinity;
}

export function rulesOf(settings: Settings): Rules {
  return { phoneDelayMs: settings.get('PHONE_DELAY') * 1000, whenFocused: settings.get('NOTIFY_WHEN_FOCUSED') };
}

/** The window that shows a toast in place of a banner. `windows` has the last focused first. */
export function toastWindow<Window extends { state: { focused: boolean; remote: boolean } }>(
  windows: Window[],
  hasDesktop: boolean,
  place: Place,
): Window | undefined {
  const window = windows.find(({ state }) => state.focused) ?? windows[0];
  // A banner for a remote window would appear on the wrong machine.
  return window && (!hasDesktop || window.state.remote || (window.state.focused && place !== 'away'))
    ? window
    : undefined;
}
