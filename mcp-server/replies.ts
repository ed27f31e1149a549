// None of these is an MCP error, because models retry errors in a loop.
import type { Outcome } from '../core/requests/outcome';
import type { Delivery } from '../core/requests/ping';
import type { AskResult } from './definitions';

export interface Reply {
  text: string;
  structured?: AskResult;
}

const GO_ON = 'Go on only with what is safe and easy to undo; otherwise stop and say what you need.';

export function outcomeReply(id: string, questions: string[], outcome: Outcome): Reply {
  if (outcome.status === 'answered') {
    const answers = questions.map((question, index) => ({ question, answer: outcome.answers[index] ?? [] }));
    const pairs = answers.map(({ question, answer }) => `Q: ${question}\nA: ${answer.join(', ')}`);
    return { text: `The user answered.\n\n${pairs.join('\n\n')}`, structured: { status: 'answered', answers } };
  }
  if (outcome.status === 'dismissed') {
    const text = `The user dismissed the question without answering. Do not ask it again. ${GO_ON}`;
    return { text, structured: { status: 'dismissed', id } };
  }
  return {
    text: `The question expired with no answer. That is not a yes. ${GO_ON}`,
    structured: { status: 'expired', id },
  };
}

export function pendingReply(id: string): Reply {
  return {
    text: `The user has not answered yet, and the question is still open. Call wait_for_answer with id "${id}" to go on waiting. Do not ask again or assume an answer.`,
    structured: { status: 'pending', id },
  };
}

export function unknownIdReply(id: string): Reply {
  return {
    text: 'No question has that id. Use the id that `ask` returned, or call `ask` again.',
    structured: { status: 'expired', id },
  };
}

export function deliveryReply(deliveries: Delivery[]): Reply {
  const lines = deliveries.map(({ surface, result, detail }) => `${surface}: ${result} (${detail})`);
  const reached = deliveries.some(({ result }) => result === 'sent' || result === 'held');
  const verdict = reached
    ? 'TaskBell has the notification.'
    : 'The notification was shown nowhere. Do not send it again; say it in your reply.';
  return { text: [verdict, ...lines].join('\n') };
}
