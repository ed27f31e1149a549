import { describeDuration } from '../../core/text';
import type { Services } from '../services';
import { choose } from '../choices';

const MINUTES = [15, 30, 60, 120, 240, 480];

export async function snooze({ link }: Services): Promise<void> {
  const leftMs = (link.snapshot.snoozedUntil ?? 0) - Date.now();
  const end =
    leftMs > 0 ? [{ value: 0, label: 'End the snooze', description: `${describeDuration(leftMs)} left` }] : [];
  const lengths = MINUTES.map((minutes) => minutes * 60_000).map((ms) => ({ value: ms, label: describeDuration(ms) }));
  const ms = await choose('TaskBell: Snooze', 'Quiet pings for how long? Questions and approvals still come.', [
    ...end,
    ...lengths,
  ]);
  if (ms !== undefined) await link.call('snooze', { until: ms && Date.now() + ms });
}
