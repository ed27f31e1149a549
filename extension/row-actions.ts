// What can be done with a request, a session or a grant.
import * as vscode from 'vscode';
import { Grant, type Snapshot } from '../core/hub/snapshot';
import type { Request } from '../core/requests/request';
import { describeOrigin, describeSession } from '../core/requests/wording';
import { Session } from '../core/sessions/session';
import { sessionKey } from '../core/sessions/transitions';
import { headline, visibleCommand } from '../core/text';
import type { Services } from './services';
import { say } from './toasts';
import { choose } from './choices';

export async function answerNext({ link, inbox }: Services): Promise<void> {
  const [oldest] = link.snapshot.open;
  if (oldest) await inbox.reveal(oldest.id);
  else vscode.window.setStatusBarMessage('Nothing is waiting for you.', 3000);
}

export async function revealSession({ link }: Services, key: unknown): Promise<void> {
  const session = link.snapshot.sessions.find((candidate) => candidate.key === key);
  if (!session) return void say('That session has ended.');
  const { found } = await link.call('reveal', { sessionKey: session.key });
  if (!found)
    void say(`${describeOrigin(session.origin)} runs outside the editor, in ${visibleCommand(session.origin.cwd)}.`);
}

/** From a session's row, or from the palette for the one that finished last. */
export async function replyToSession({ link, inbox }: Services, row: unknown): Promise<void> {
  const key = Session.safeParse(row).data?.key;
  const followUp = key ? followUpOf(link.snapshot, key) : link.snapshot.followUps?.at(-1);
  if (followUp) await inbox.reveal(followUp.id);
  else void say('No finished session takes a reply. That needs approvals and FOLLOW_UPS.');
}

export function followUpOf({ followUps }: Snapshot, key: string): Request | undefined {
  return followUps?.find(({ origin }) => sessionKey(origin) === key);
}

/** From a row of the Sessions view, or from the palette with a list to choose from. */
export async function revokeGrant({ link }: Services, row: unknown): Promise<void> {
  const { grants } = link.snapshot;
  if (grants.length === 0) return void say('No command is approved for a whole session.');
  // A list draws `$(name)` as an icon unless it is escaped.
  const literal = (text: string): string => text.replaceAll('$(', '\\$(');
  const choices = grants.map(({ id, command, origin }) => ({
    value: id,
    label: literal(headline(command, 120)),
    detail: literal(describeSession(origin)),
  }));
  const id =
    Grant.safeParse(row).data?.id ?? (await choose('TaskBell: Revoke', 'Which command should ask again?', choices));
  if (id) await link.call('revoke', { id });
}
