// An answer on its way from a page's form to the hub, and the outcome on its way back.
import type { Answer, Outcome } from '../requests/outcome';
import type { RequestBody } from '../requests/request';
import { describeOutcome } from '../requests/wording';
import type { Ending, Reply } from './messages';

export function packAnswer(shown: RequestBody, answer: Answer): Reply['answer'] {
  if (answer.status !== 'answered') return answer;
  const choices = answer.answers.map((chosen, step) =>
    chosen.map((choice) => {
      const position = optionsAt(shown, step).indexOf(choice);
      return position < 0 ? choice : position;
    }),
  );
  return { status: 'chosen', choices };
}

/** A position that names no option becomes an empty answer, which the hub refuses. */
export function unpackAnswer(asked: RequestBody, answer: Reply['answer']): Answer {
  if (answer.status !== 'chosen') return answer;
  const answers = answer.choices.map((chosen, step) =>
    chosen.map((choice) => (typeof choice === 'string' ? choice : (optionsAt(asked, step)[choice] ?? ''))),
  );
  return { status: 'answered', answers };
}

export function endingOf(outcome: Outcome, winner?: string): Ending {
  const delivery = 'delivery' in outcome ? outcome.delivery : undefined;
  const isOverruled = 'surface' in outcome && outcome.surface === 'dialog';
  return {
    state: 'closed',
    status: outcome.status,
    words: describeOutcome(outcome),
    delivery,
    winner: isOverruled ? undefined : winner,
  };
}

function optionsAt(body: RequestBody, step: number): string[] {
  return (body.kind === 'question' && body.questions[step]?.options) || [];
}
