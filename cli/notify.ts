import type { Command } from 'commander';
import type { Delivery } from '../core/requests/ping';
import { pingContent } from '../core/requests/ping-content';
import { testPing } from '../core/requests/trials';
import { asCaller } from './caller';

export function addNotify(program: Command): void {
  program
    .command('notify')
    .description('send a ping, from a script, a cron job or a watcher')
    .argument('<message>')
    .option('--title <title>', 'a few words above the message')
    .option('--event <name>', 'the name that NOTIFY_<EVENT>, TITLE_<EVENT> and MESSAGE_<EVENT> refer to', 'notify')
    .action(notify);
  program
    .command('test-notify')
    .description('send a ping to every surface and report what happened on each')
    .option('--json', 'print JSON')
    .action(testNotify);
}

async function notify(message: string, options: { title?: string; event: string }): Promise<void> {
  const content = pingContent(options.event, message, options.title);
  const { deliveries } = await asCaller('Script', ({ hub, source, overrides }) =>
    hub.call('ping', { ...content, source, overrides }),
  );
  // Cron mails whatever is printed, so success is silent.
  if (!hasFailed(deliveries)) return;
  for (const { surface, detail } of deliveries.filter(({ result }) => result === 'failed')) {
    console.error(`taskbell: ${surface}: ${detail}`);
  }
  process.exitCode = 1;
}

async function testNotify(options: { json?: boolean }): Promise<void> {
  const { deliveries } = await asCaller('TaskBell', ({ hub, source, overrides }) =>
    hub.call('ping', { ...testPing(), source, overrides, immediate: true }),
  );
  const lines = deliveries.map(({ surface, result, detail }) => `${surface.padEnd(7)} ${result.padEnd(8)} ${detail}`);
  console.log(options.json ? JSON.stringify(deliveries, null, 2) : lines.join('\n'));
  if (hasFailed(deliveries)) process.exitCode = 1;
}

/** A failed push always counts. A missing banner counts only if nothing else will reach the user. */
function hasFailed(deliveries: Delivery[]): boolean {
  const failed = deliveries.filter(({ result }) => result === 'failed');
  const reached = deliveries.some(({ result }) => result === 'sent' || result === 'held');
  return failed.some(({ surface }) => surface === 'phone') || (failed.length > 0 && !reached);
}
