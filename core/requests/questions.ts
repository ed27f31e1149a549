import { UserError } from '../errors';
import { bodyProblem } from './limits';
import type { QuestionBody } from './request';

export interface LooseQuestion {
  question: string;
  options?: string[];
  multiSelect?: boolean;
  allowFreeText?: boolean;
}

/** Fills in what a model or script may leave out, and refuses what is past a limit. */
export function questionBody(loose: LooseQuestion[], context?: string): QuestionBody {
  const questions = loose.map(({ question, options = [], multiSelect = false, allowFreeText = false }) => ({
    question,
    options: [...new Set(options)],
    multiSelect: multiSelect && options.length > 0,
    allowFreeText: allowFreeText || options.length === 0,
  }));
  const body: QuestionBody = { kind: 'question', questions, context: context || undefined };
  const problem = bodyProblem(body);
  if (problem) throw new UserError(problem);
  return body;
}
