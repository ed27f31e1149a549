import type { Command } from 'commander';
import { UserError } from '../core/errors';
import { describeDuration } from '../core/text';
import { asCaller } from './caller';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const PART = /(\d+(?:\.\d+)?)\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:rs?|ours?)?|d(?:ays?)?)\s*/g;
const LONGEST_MS = 7 * 86_400_000;

export function addSnooze(program: Command): void {
  program
    .command('snooze')
    .description('quiet pings for a while; questions and approvals still come')
    .argument('<duration...>', 'such as 30m, 2h or 1h30m; "off" ends the snooze')
    .action(snooze);
}

async function snooze(words: string[]): Promise<void> {
  const ms = readDuration(words.join(' '));
  await asCaller('TaskBell', ({ hub }) => hub.call('snooze', { until: ms && Date.now() + ms }));
  console.log(
    ms
      ? `Pings are quiet for ${describeDuration(ms)}. Questions and approvals still come. To end it: taskbell snooze off`
      : 'The snooze is over.',
  );
}

/** In milliseconds. A bare number is minutes. */
export function readDuration(given: string): number {
  const text = given
    .trim()
    .toLowerCase()
    .replace(/^off$/, '0')
    .replace(/^[\d.]+$/, '$&m');
  if (!text || text.length > 40 || text.replace(PART, '')) {
    throw new UserError('That is not a duration. Try 30m, 2h or 1h30m, or "off" to end the snooze.');
  }
  const ms = [...text.matchAll(PART)].reduce(
    (sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit.charAt(0)] ?? 0),
    0,
  );
  if (ms > LONGEST_MS) throw new UserError('A snooze lasts 7 days at most. To silence pings for good, set PINGS=0.');
  return Math.round(ms);
}
