import { LIMITS, sizeProblem } from './limits';
import type { Origin } from './origin';
import type { Answer } from './outcome';
import type { Question, Request } from './request';

/** Why this answer does not fit the request, if it does not. */
export function answerProblem({ body, origin }: Request, answer: Answer): string | undefined {
  if (body.kind === 'approval') {
    if (answer.status === 'denied') return sizeProblem('The reason', answer.reason ?? '', LIMITS.answer);
    if (answer.status !== 'approved') return 'This is an approval. Approve or deny it.';
    return answer.scope === 'session' && !canGrant(origin) ? 'This agent names no session. Approve once.' : undefined;
  }
  if (answer.status === 'dismissed') return undefined;
  if (answer.status !== 'answered') return 'This is a question. Answer or dismiss it.';
  if (answer.answers.length !== body.questions.length) return 'Answer each question once.';
  return body.questions.map((question, index) => choiceProblem(question, answer.answers[index] ?? [])).find(Boolean);
}

/** Whether "This session" can be offered. */
export function canGrant(origin: Origin): boolean {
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
