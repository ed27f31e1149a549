// What of an approval may leave the machine, for cards and for the answer page alike.
import type { ApprovalBody } from '../requests/request';
import { wordsFor } from '../requests/subject';
import { maskCommand, maskReason, maskText } from '../secrets/mask';
import type { Route } from './route';

export interface Outgoing {
  /** Masked, and with no content where that must stay home. */
  body: ApprovalBody;
  /** Why it is not whole, and so cannot be approved there. A sentence without its full stop. */
  flaw?: string;
}

export function outgoing(body: ApprovalBody, route: Pick<Route, 'shareDiffs' | 'page'>): Outgoing {
  const { subject, shell } = body;
  const reason = maskReason(body);
  const { noun } = wordsFor(body);
  const masked = `Part of this ${noun} is masked`;
  if (!subject) {
    const { text, deskOnly } = maskCommand(body.command, shell);
    return { body: { kind: 'approval', command: text, shell, reason }, flaw: deskOnly ? masked : undefined };
  }
  const command = maskText(body.command);
  const withContent = (content: string, flaw?: string): Outgoing => ({
    body: { kind: 'approval', command, shell, reason, subject: { type: subject.type, content } },
    flaw,
  });
  if (subject.credential) return withContent('', 'A credential file never leaves the machine');
  if (subject.type !== 'tool' && !route.shareDiffs && !route.page?.key) {
    return withContent('', `The ${noun} stays on the machine while SHARE_DIFFS is off`);
  }
  // Nothing tells what a mask hides in a text that is no shell command.
  const content = maskText(subject.content);
  return withContent(content, content === subject.content && command === body.command ? undefined : masked);
}
