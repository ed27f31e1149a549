import type { Command } from 'commander';
import { messageOf } from '../core/errors';
import { newId } from '../core/requests/ids';
import type { Outcome } from '../core/requests/outcome';
import { type LooseQuestion, questionBody } from '../core/requests/questions';
import type { QuestionBody } from '../core/requests/request';
import { TEST_QUESTION } from '../core/requests/trials';
import { describeOutcome } from '../core/requests/wording';
import { visibleText } from '../core/text';
import { asCaller, type Caller } from './caller';
import { Keyboard } from './keyboard';
import { askQuestions } from './terminal-form';

interface AskOptions {
  options?: string[];
  free?: boolean;
  context?: string;
}

const splitOptions = (list: string): string[] => list.split(',').flatMap((option) => option.trim() || []);

export function addAsk(program: Command): void {
  const withOptions = (command: Command): Command =>
    command
      .option('--options <a,b>', 'the choices, separated by commas', splitOptions)
      .option('--free', 'take a typed answer')
      .option('--context <text>', 'text to read before answering');
  withOptions(
    program.command('ask').description('ask a question from a script and print the answer').argument('<question>'),
  ).action(ask);
  withOptions(program.command('test-ask').description('ask a live question on every surface and print the answer'))
    .option('--multi', 'ask several questions')
    .action(testAsk);
}

async function ask(question: string, { options, free, context }: AskOptions): Promise<void> {
  const body = questionBody([{ question, options, allowFreeText: free }], context);
  // A script's piped input is its own.
  const keyboard = process.stdin.isTTY && process.stderr.isTTY ? new Keyboard(process.stderr) : undefined;
  const outcome = await asCaller('Script', (caller) => askEverywhere(caller, body, keyboard, false));
  if (outcome.status !== 'answered') throw new Error(`${describeOutcome(outcome)}.`);
  console.log(outcome.answers.flat().join('\n'));
}

async function testAsk({ multi, options, free, context }: AskOptions & { multi?: boolean }): Promise<void> {
  const plain = free ? { question: 'This is a test. What would you like to say?' } : TEST_QUESTION;
  const first = options ? { question: 'This is a test. Which one?', options, allowFreeText: free } : plain;
  const more: LooseQuestion[] = [
    { question: 'Which checks should run?', options: ['Lint', 'Tests', 'Build'], multiSelect: true },
    { question: 'What should the branch be called?' },
  ];
  const body = questionBody(multi ? [first, ...more] : [first], context);
  const outcome = await asCaller('TaskBell', (caller) => {
    const phone = caller.settings.get('NTFY_TOPIC') ? ', on your phone' : '';
    console.log(`Asking a test question. Answer it here${phone} or in the TaskBell inbox.`);
    return askEverywhere(caller, body, new Keyboard(process.stdout), true);
  });
  if (outcome.status !== 'answered') throw new Error(`${describeOutcome(outcome)}.`);
  console.log(`${describeOutcome(outcome)}:`);
  for (const answer of outcome.answers) console.log(`  ${visibleText(answer.join(', '))}`);
}

/** The terminal is one surface among the others. When its input ends, they can still answer. */
async function askEverywhere(
  caller: Caller,
  body: QuestionBody,
  keyboard: Keyboard | undefined,
  immediate: boolean,
): Promise<Outcome> {
  const { hub, source, overrides, settings } = caller;
  const id = newId();
  const expiresAt = Date.now() + settings.get('ASK_TIMEOUT') * 1000;
  const asking = hub.ask({ id, source, body, expiresAt, overrides, immediate });
  const closed = new AbortController();
  const answerHere = async (): Promise<void> => {
    await asking.opened;
    const page = immediate && keyboard ? await describePage(hub, id) : undefined;
    // Another surface may have answered already.
    if (closed.signal.aborted) return;
    if (page) keyboard?.say(page);
    reportPush(caller, id, (line) => (keyboard ? keyboard.sayAbove(line) : console.error(line)), immediate);
    if (keyboard) await takeAnswer(keyboard);
  };
  const takeAnswer = async (from: Keyboard): Promise<void> => {
    const answer = await askQuestions(from, body, closed.signal);
    const receipt = answer && (await hub.call('answer', { id, answer, surface: 'terminal' }));
    if (receipt?.result !== 'refused') return;
    from.say(receipt.problem);
    await takeAnswer(from);
  };
  try {
    return await Promise.race([asking.outcome, answerHere().then(() => asking.outcome)]);
  } finally {
    closed.abort();
    keyboard?.dispose();
  }
}

/** The other surfaces work without the page, so its failure is only reported. */
export function describePage(hub: Caller['hub'], id: string): Promise<string> {
  return hub.call('page', { id }).then(
    ({ address }) => `In a browser: ${address}`,
    (error: unknown) => `There is no answer page: ${messageOf(error)}`,
  );
}

export function reportPush({ hub }: Caller, id: string, say: (line: string) => void, alsoSuccess: boolean): void {
  let said: string | undefined;
  hub.watch({
    onSnapshot({ phone }) {
      const push = phone.pushes[id];
      const sent = push?.state === 'sent' && alsoSuccess ? 'Sent to your phone.' : undefined;
      const line = push?.state === 'failed' ? `Not sent to your phone: ${push.cause}` : sent;
      if (line && line !== said) say(line);
      said = line ?? said;
    },
  });
}
