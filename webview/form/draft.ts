import type { Question } from '../../core/requests/request';

/** What has been chosen and typed, and not sent yet. Plain data, so that a page can keep it across reloads. */
export interface Draft {
  /** By the question's position. */
  replies: Record<number, Reply>;
  /** Present while the field for a denial's reason is open. */
  reason?: string;
}

export interface Reply {
  picked: string[];
  typed: string;
}

export const EMPTY_DRAFT: Draft = { replies: {} };

export function replyAt(draft: Draft, index: number): Reply {
  return draft.replies[index] ?? { picked: [], typed: '' };
}

/** Where only one answer counts, a picked option stands in for the text, which is kept. */
export function isTypedIgnored(question: Question, reply: Reply): boolean {
  return !question.multiSelect && reply.picked.length > 0;
}

export function choicesOf(question: Question, reply: Reply): string[] {
  const picked = question.options.filter((option) => reply.picked.includes(option));
  const typed = isTypedIgnored(question, reply) ? '' : reply.typed.trim();
  return typed && !picked.includes(typed) ? [...picked, typed] : picked;
}

export function typedTextOf(draft: Draft): string {
  return [...Object.values(draft.replies).map(({ typed }) => typed), draft.reason].filter(Boolean).join('\n');
}
