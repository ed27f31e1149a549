import { canGrant, hasNumberLabels, readTypedChoice, readTypedDenial } from '../core/requests/answers';
import type { Origin } from '../core/requests/origin';
import type { Answer } from '../core/requests/outcome';
import type { ApprovalBody, Question, QuestionBody, Request } from '../core/requests/request';
import { wholeText, wordsFor } from '../core/requests/subject';
import { describeSession } from '../core/requests/wording';
import { headline, visibleCommand, visibleText } from '../core/text';
import type { Keyboard } from './keyboard';

const DISMISS = '/dismiss';

/** Shows a request whole and reads its answer. Undefined on an empty line, at the end of input, or when called off. */
export function answerAtTerminal(
  keyboard: Keyboard,
  request: Request,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const { body, origin } = request;
  keyboard.say(`\n${describeSession(origin)}`);
  return body.kind === 'question' ? askQuestions(keyboard, body, signal) : askApproval(keyboard, body, origin, signal);
}

export async function askQuestions(
  keyboard: Keyboard,
  body: QuestionBody,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  if (body.context) keyboard.say(`\n${quoted(visibleText(body.context))}`);
  const answers: string[][] = [];
  for (const [index, question] of body.questions.entries()) {
    const position = body.questions.length > 1 ? `(${index + 1}/${body.questions.length}) ` : '';
    keyboard.say(`\n${position}${visibleText(question.question)}`);
    const numbered = !hasNumberLabels(question);
    for (const [at, option] of question.options.entries()) {
      keyboard.say(`  ${numbered ? `${at + 1}.` : '-'} ${visibleText(option).replaceAll('\n', '\n     ')}`);
    }
    let chosen: string[] | undefined;
    while (!chosen) {
      const line = (await keyboard.read(`${howToAnswer(question)}: `, signal))?.trim();
      if (!line) return undefined;
      if (line === DISMISS) return { status: 'dismissed' };
      chosen = readTypedChoice(question, line);
      if (!chosen) keyboard.say(`That is not one of the options. Try again, or type ${DISMISS} to give no answer.`);
    }
    answers.push(chosen);
  }
  return { status: 'answered', answers };
}

function howToAnswer(question: Question): string {
  if (question.options.length === 0) return 'Your answer';
  const [one, many] = hasNumberLabels(question)
    ? ['An option', 'Options, with commas']
    : ['A number', 'Numbers, such as 1 2'];
  return `${question.multiSelect ? many : one}${question.allowFreeText ? ', or your own answer' : ''}`;
}

async function askApproval(
  keyboard: Keyboard,
  body: ApprovalBody,
  origin: Origin,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const whole = wholeText(body);
  const lines = (body.subject?.content ?? body.command).split('\n').length;
  const { noun, ask } = wordsFor(body);
  const offersGrant = !body.subject && canGrant(origin);
  keyboard.say(`In ${visibleCommand(origin.cwd)}:\n\n${quoted(whole)}\n`);
  // Below the command, where they are still in view when its start has scrolled away.
  keyboard.say(`This ${noun}${lines > 1 ? ` of ${lines} lines` : ''} ${headline(body.reason, 300)}.`);
  const prompt = `${body.subject ? ask : 'Run it?'} yes, ${offersGrant ? 'session (yes for this session), ' : ''}no, or no and a reason: `;
  for (;;) {
    const line = (await keyboard.read(prompt, signal))?.trim();
    if (!line) return undefined;
    if (/^(y|yes|approve)$/i.test(line)) return { status: 'approved', scope: 'once' };
    if (/^session$/i.test(line) && offersGrant) return { status: 'approved', scope: 'session' };
    const denial = readTypedDenial(line.replace(/^n\b/i, 'no'));
    if (denial) return denial;
    keyboard.say('Type yes or no.');
  }
}

/** The bar keeps an agent's text from passing for one of our own lines. */
function quoted(text: string): string {
  return `  │ ${text.replaceAll('\n', '\n  │ ')}`;
}
