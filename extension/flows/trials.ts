import { messageOf } from '../../core/errors';
import { newId } from '../../core/requests/ids';
import type { Outcome } from '../../core/requests/outcome';
import { questionBody } from '../../core/requests/questions';
import { TEST_QUESTION, testPing } from '../../core/requests/trials';
import { describeOutcome } from '../../core/requests/wording';
import { readSettings } from '../../core/settings/settings';
import type { Services } from '../services';
import { editorSource } from '../source';
import { say } from '../toasts';

export async function sendTestNotification({ link, log }: Services): Promise<void> {
  const source = editorSource(link.machine, 'TaskBell');
  const { deliveries } = await link.call('ping', { ...testPing(), source, overrides: {}, immediate: true });
  for (const { surface, result, detail } of deliveries) log.info(`Test notification, ${surface}: ${result}. ${detail}`);
  const sent = deliveries.filter(({ result }) => result === 'sent').map(({ surface }) => surface);
  const failures = deliveries
    .filter(({ result }) => result === 'failed')
    .map(({ surface, detail }) => `The ${surface} failed: ${detail}`);
  const summary = sent.length > 0 ? `Sent to: ${sent.join(', ')}.` : 'Nothing was sent.';
  const level = failures.length > 0 || sent.length === 0 ? 'warning' : 'info';
  void say([summary, ...failures].join(' '), { level, buttons: ['Details'] }).then((pressed) => pressed && log.show());
}

/** Returns once the question is shown. Its outcome comes as a message. */
export async function askTestQuestion({ link, inbox }: Services): Promise<void> {
  const id = newId();
  const body = questionBody([TEST_QUESTION]);
  const expiresAt = Date.now() + readSettings(link.paths.config).get('ASK_TIMEOUT') * 1000;
  const source = editorSource(link.machine, 'TaskBell');
  await inbox.reveal(id);
  link.wake();
  const { opened, outcome } = link.client.ask({ id, source, body, expiresAt, overrides: {}, immediate: true });
  const told = outcome.then(tellOutcome, (error: unknown) => void say(messageOf(error), { level: 'error' }));
  await Promise.race([opened, told]);
}

function tellOutcome(outcome: Outcome): void {
  if (outcome.status !== 'answered') return;
  void say(`${describeOutcome(outcome)}: ${outcome.answers.flat().join(', ')}. An agent would now carry on.`);
}
