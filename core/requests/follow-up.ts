// A follow-up is a question that nobody waits on: what a finished session should do next.
import type { QuestionBody, RequestBody } from './request';

export function followUpBody(lastMessage: string): QuestionBody {
  const next = { question: 'Finished. What should it do next?', options: [], multiSelect: false, allowFreeText: true };
  return { kind: 'question', questions: [next], context: lastMessage || undefined, followUp: {} };
}

export function isFollowUp({ body }: { body: RequestBody }): boolean {
  return body.kind === 'question' && body.followUp !== undefined;
}
