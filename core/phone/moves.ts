import { isDeepStrictEqual } from 'node:util';
import { readTypedChoice, readTypedDenial } from '../requests/answers';
import type { Answer, Outcome } from '../requests/outcome';
import type { Question, RequestBody } from '../requests/request';
import { howToType } from './cards/question';

/** What a reply does to the card that it is for. */
export type Move =
  { kind: 'decide'; answer: Answer } | { kind: 'choose'; chosen: string[] } | { kind: 'hint'; advice: string };

const DECISIONS = new Map<string, Answer>([
  ['approve', { status: 'approved', scope: 'once' }],
  ['session', { status: 'approved', scope: 'session' }],
  ['deny', { status: 'denied' }],
]);

/** Typed text has no nonce, so it never approves. `question` is the one on the card, if the request has questions. */
export function moveOfText(text: string, code: string, question: Question | undefined): Move {
  if (question) {
    const chosen = readTypedChoice(question, text);
    return chosen ? { kind: 'choose', chosen } : { kind: 'hint', advice: howToAnswer(code, question) };
  }
  const answer = readTypedDenial(text);
  return answer ? { kind: 'decide', answer } : { kind: 'hint', advice: howToAnswer(code, undefined) };
}

export function moveOfTap(choice: string, question: Question | undefined): Move | undefined {
  const option = question?.options[Number(choice)];
  if (question) return option === undefined ? undefined : { kind: 'choose', chosen: [option] };
  const answer = DECISIONS.get(choice);
  return answer && { kind: 'decide', answer };
}

/** Whether the phone's saved answer at this step is just what the move gives. */
export function isOnRecord(move: Move, step: number, answers: string[][], outcome: Outcome | undefined): boolean {
  const own = outcome && 'surface' in outcome && outcome.surface === 'phone' ? outcome : undefined;
  if (move.kind === 'decide') return own?.status === move.answer.status;
  const saved = own?.status === 'answered' ? own.answers : answers;
  return move.kind === 'choose' && isDeepStrictEqual(saved[step], move.chosen);
}

export function howToAnswer(code: string, question: Question | undefined): string {
  return question
    ? howToType(question, code)
    : `Typed text never approves: use the buttons. To deny, type: ${code} no, because…`;
}

export function questionAt(body: RequestBody, step: number): Question | undefined {
  return body.kind === 'question' ? body.questions[step] : undefined;
}
