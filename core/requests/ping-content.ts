import { UserError } from '../errors';
import { newId } from './ids';
import { LIMITS, sizeProblem } from './limits';
import type { PingDraft } from './ping';

/** A model's or script's own ping, refused here if it is empty or past the limit. */
export function pingContent(event: string, message: string, title?: string): Omit<PingDraft, 'source' | 'overrides'> {
  if (!/^[a-z][\w-]{0,39}$/i.test(event)) {
    throw new UserError(
      'An event name starts with a letter and has up to 40 letters, digits, - or _. Try "ci-failed".',
    );
  }
  const problem = message.trim()
    ? sizeProblem('The message', `${title ?? ''}${message}`, LIMITS.message)
    : 'The message is empty. Say what happened.';
  if (problem) throw new UserError(problem);
  return { id: newId(), event: event.toLowerCase(), title: title || undefined, message };
}
