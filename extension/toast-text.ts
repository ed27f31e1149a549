import type { Answer } from '../core/requests/outcome';
import type { Request } from '../core/requests/request';
import { wordsFor } from '../core/requests/subject';
import { describeOrigin, summarize } from '../core/requests/wording';
import { headline } from '../core/text';

interface ToastButton {
  title: string;
  /** A button with no answer opens the inbox. */
  answer?: Answer;
}

interface Toast {
  message: string;
  buttons: ToastButton[];
}

/** From TITLE_ and MESSAGE_QUESTION or _APPROVAL. */
export interface OwnWords {
  title?: string;
  note?: string;
}

const LONGEST_COMMAND = 120;
const LONGEST_QUESTION = 240;
/** The editor cuts the labels of a row of buttons that is too wide. */
const MOST_OPTIONS = 3;
const LONGEST_OPTIONS = 36;

/** A toast offers an answer only if it shows all that the answer is about. */
export function requestToast(request: Request, { title, note }: OwnWords = {}, mayAnswer: boolean = true): Toast {
  const { body } = request;
  // The note comes first: after a command, it would read as part of it.
  const lead = `${title ?? describeOrigin(request.origin)}${note ? ` (${note})` : ''}`;
  if (body.kind === 'approval') {
    const shown = inert(summarize(request, LONGEST_COMMAND));
    const message = inert(`${lead}: ${wordsFor(body).ask} It ${headline(body.reason, 160)}: ${shown}`);
    if (!mayAnswer) return { message, buttons: [{ title: 'Review' }] };
    const deny: ToastButton = { title: 'Deny', answer: { status: 'denied' } };
    // Toasts fold white space, cut long text and reorder right-to-left letters. Plain ASCII must come through unchanged.
    const isWhole = !body.subject && shown === body.command && /^[ -~]+$/.test(shown);
    const approve: ToastButton = { title: 'Approve', answer: { status: 'approved', scope: 'once' } };
    return { message, buttons: isWhole ? [approve, deny, { title: 'Review' }] : [{ title: 'Review' }, deny] };
  }
  const [first, ...others] = body.questions;
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  const message = inert(`${lead}: ${summarize(request, LONGEST_QUESTION)}${more}`);
  const options = first && !first.multiSelect && others.length === 0 && !body.context ? first.options : [];
  const fits =
    mayAnswer &&
    options.length > 0 &&
    options.length <= MOST_OPTIONS &&
    options.join('').length <= LONGEST_OPTIONS &&
    (first?.question.length ?? 0) <= LONGEST_QUESTION;
  if (!fits) return { message, buttons: [{ title: 'Answer' }] };
  const buttons = options.map(
    (option): ToastButton => ({
      title: headline(option, LONGEST_OPTIONS),
      answer: { status: 'answered', answers: [[option]] },
    }),
  );
  return { message, buttons: [...buttons, { title: 'Open Inbox' }] };
}

/** The editor turns `[text](command:…)` in a message into a link that runs the command. */
export function inert(text: string): string {
  return text.replaceAll('](', '] (');
}
