import type { Machine } from '../machine';
import type { Settings } from '../settings/settings';
import { describeDuration } from '../text';

export interface Finding {
  /** `failed` is a broken link. `warning` may be one, and `note` is neither good nor bad. */
  state: 'ok' | 'note' | 'warning' | 'failed';
  text: string;
  fix?: string;
}

export interface Section {
  title: string;
  findings: Finding[];
}

/** What every check is given. */
export interface Examination {
  machine: Machine;
  settings: Settings;
  /** What the user types to run TaskBell. */
  taskbell: string;
}

export function describeAge(time: string): string {
  const ms = Date.now() - Date.parse(time);
  const days = Math.floor(ms / (24 * 3600 * 1000));
  return `${days > 1 ? `${days} days` : describeDuration(ms)} ago`;
}
