import { isFollowUp } from './follow-up';
import { LIMITS, sizeProblem } from './limits';
import type { Answer, Outcome, Surface } from './outcome';
import type { Question, Request } from './request';

/** Why this answer does not fit the request, if it does not. */
export function answerProblem({ body, origin }: Request, answer: Answer): string | undefined {
  if (body.kind === 'approval') {
    if (answer.status === 'denied') return sizeProblem('The reason', answer.reason ?? '', LIMITS.answer);
    if (answer.status !== 'approved') return 'This is an approval. Approve or deny it.';
    if (answer.scope === 'session' && body.subject)
      return 'Only a command can be approved for a session. Approve once.';
    return answer.scope === 'session' && !canGrant(origin) ? 'This agent names no session. Approve once.' : undefined;
  }
  if (answer.status === 'dismissed') return undefined;
  if (answer.status !== 'answered') return 'This is a question. Answer or dismiss it.';
  if (answer.answers.length !== body.questions.length) return 'Answer each question once.';
  return body.questions.map((question, index) => choiceProblem(question, answer.answers[index] ?? [])).find(Boolean);
}

/** What a fitting answer makes of a request. */
export function outcomeOf(request: Request, answer: Answer, surface: Surface): Outcome {
  const { call, origin } = request;
  if (call?.dialog === 'racing' || (isFollowUp(request) && answer.status === 'answered')) {
    return { ...answer, surface, delivery: 'sent' };
  }
  return call?.asksAgain && answer.status === 'approved'
    ? { ...answer, surface, note: `${origin.agentName} may still ask at the desk` }
    : { ...answer, surface };
}

/** Whether "This session" can be offered for a command. */
export function canGrant(origin: Request['origin']): boolean {
  return Boolean(origin.sessionId);
}

export function choiceProblem(question: Question, chosen: string[]): string | undefined {
  if (chosen.length === 0 || chosen.some((choice) => !choice.trim())) return 'An answer is empty.';
  if (chosen.length > 1 && !question.multiSelect) return 'Choose only one.';
  if (new Set(chosen).size < chosen.length) return 'Choose each option only once.';
  const typed = chosen.filter((choice) => !question.options.includes(choice));
  if (typed.length > (question.allowFreeText ? 1 : 0)) return 'Choose from the options.';
  return sizeProblem('The answer', typed[0] ?? '', LIMITS.answer);
}

/** Reads a typed line: option labels in any case, their numbers ("2", or "1 3" for several), or else free text. */
export function readTypedChoice(question: Question, line: string): string[] | undefined {
  const text = line.trim();
  const options = question.options;
  // A label wins over a position, so that "2" among the options 1, 2, 4 and 8 is never misread.
  const pick = (word: string): string | undefined =>
    options.find((option) => option === word) ??
    options.find((option) => option.trim().toLowerCase() === word.toLowerCase()) ??
    (/^\d+$/.test(word) && !hasNumberLabels(question) ? options[Number(word) - 1] : undefined);
  const whole = pick(text);
  if (whole !== undefined) return [whole];
  const words = text.split(/^[\d\s,]+$/.test(text) ? /[\s,]+/ : ',').filter((word) => word.trim());
  const picked = words.flatMap((word) => pick(word.trim()) ?? []);
  const chosen = question.multiSelect && picked.length === words.length ? [...new Set(picked)] : [text];
  return choiceProblem(question, chosen) ? undefined : chosen;
}

/** Such options are listed without numbers, because a typed number could then mean two things. */
export function hasNumberLabels(question: Question): boolean {
  return question.options.some((option) => /^\s*\d+\s*$/.test(option));
}

/** Typed text whose first word is "no" or "deny". The rest is the reason. */
export function readTypedDenial(text: string): Answer | undefined {
  const [refusal] = /^(?:no|deny)(?:$|[\s,.:;!]+)/i.exec(text) ?? [];
  return refusal === undefined ? undefined : { status: 'denied', reason: text.slice(refusal.length) || undefined };
}
