import type { RequestBody } from './request';

const KIB = 1024;

/** Sizes are bytes of UTF-8. */
export const LIMITS = {
  questions: 5,
  options: 30,
  question: 16 * KIB,
  option: KIB,
  context: 256 * KIB,
  command: KIB * KIB,
  answer: 64 * KIB,
  message: 64 * KIB,
  payload: 16 * KIB * KIB,
  openRequests: 1000,
} as const;

/** Why this body cannot be asked, if it cannot. */
export function bodyProblem(body: RequestBody): string | undefined {
  if (body.kind === 'approval') {
    return (
      sizeProblem('The command', body.command, LIMITS.command) ??
      sizeProblem("The tool's input", body.subject?.content ?? '', LIMITS.command)
    );
  }
  const count = body.questions.length;
  if (count < 1 || count > LIMITS.questions) return `Ask 1 to ${LIMITS.questions} questions at a time, not ${count}.`;
  for (const { question, options, allowFreeText } of body.questions) {
    if (!question.trim()) return 'A question is empty. Say what you want to know.';
    if (options.length > LIMITS.options) {
      return `A question has ${options.length} options and the limit is ${LIMITS.options}. Offer fewer.`;
    }
    if (options.length === 0 && !allowFreeText) return 'A question has no options. Add some, or allow free text.';
    if (options.some((option) => !option.trim())) return 'An option is empty. Give it a label or leave it out.';
    const problem =
      sizeProblem('A question', question, LIMITS.question) ??
      options.map((option) => sizeProblem('An option', option, LIMITS.option)).find(Boolean);
    if (problem) return problem;
  }
  return sizeProblem('The context', body.context ?? '', LIMITS.context);
}

export function sizeProblem(what: string, text: string, limit: number): string | undefined {
  // A UTF-16 unit takes one to three bytes, so most texts are settled without being encoded.
  if (text.length * 3 <= limit) return undefined;
  if (text.length <= limit && new TextEncoder().encode(text).length <= limit) return undefined;
  return `${what} is over the limit of ${describeSize(limit)}. Shorten it.`;
}

export function describeSize(bytes: number): string {
  return bytes >= KIB * KIB ? `${bytes / KIB / KIB} MiB` : `${bytes / KIB} KiB`;
}
