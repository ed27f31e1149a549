import { canGrant } from '../../requests/answers';
import type { ApprovalBody } from '../../requests/request';
import { OWN_REASON, wholeText, wordsFor } from '../../requests/subject';
import { shorten, visibleCommand } from '../../text';
import { outgoing } from '../outgoing';
import { clip, fits, roomOn, costOf, SIDE_ROOM } from './budget';
import type { Button, Card } from './card';
import { fence, GOES_ON, wrapRows } from './code-block';
import { type Deck, type Sitting, SUBJECT_ROOM } from './deck';
import { line, paragraphs, signatureOf, titleOf } from './phrases';

/** A notification shows this much of its first line in most states. */
const LONGEST_DIRECT = 80;
const PREVIEW_ROOM = 300;
const AT_THE_DESK = 'Approve it at the desk: in the TaskBell inbox, or with "taskbell inbox".';

/** Approve stands only on a card that holds the whole command. `wasCut`: the server has cut such a card before. */
export function approvalDeck(body: ApprovalBody, sitting: Sitting, wasCut: boolean): Deck {
  const { origin, route, code, page } = sitting;
  const { body: masked, flaw } = outgoing(body, route);
  const { noun, ask } = wordsFor(body);
  const reviewIt = `Review the whole ${noun} to approve it.`;
  const isLong = masked.command.length + (masked.subject?.content.length ?? 0) > SIDE_ROOM;
  const name = visibleCommand(shorten(masked.command, SIDE_ROOM + 1));
  const command = (isLong ? name : wholeText(masked)).replace(/\n$/, '');
  const opening = name.trim().replaceAll('\n', ' ⏎ ');
  const subject = clip(opening, SUBJECT_ROOM);
  const title = titleOf(
    body.reason === OWN_REASON || body.subject?.type === 'plan'
      ? ask
      : masked.reason.charAt(0).toUpperCase() + masked.reason.slice(1),
    sitting.ownTitle ?? origin.project,
  );
  // A lock screen shows about four lines, and who asks matters more than where.
  const whereabouts = `${signatureOf(origin)}\nIn ${folderOf(origin.cwd)}`;
  const toDeny = `To deny with a reason, type: ${code} no, because…`;
  const footer = route.os === 'ios' ? whereabouts : `${whereabouts}\n${toDeny}`;

  const reply = (label: string, choice: string): Button => ({ kind: 'reply', label, body: sitting.sign(choice) });
  const deny = reply('Deny', 'deny');
  const withoutApprove = (buttons: Button[], advice: string, support: Card[] = []): Deck => {
    const room = roomOn({ title, buttons }, route);
    const rest = paragraphs(advice, footer);
    const preview = clip(opening, Math.max(40, Math.min(PREVIEW_ROOM, room - costOf(`\n\n${rest}`))));
    const message = clip(paragraphs(preview, rest), room);
    return { subject, support, main: { channel: 'main', loud: true, title, buttons, message } };
  };
  const review = page ? [page.button('Review')] : [];
  if (flaw) return withoutApprove([...review, deny], `${flaw}. ${AT_THE_DESK}`);
  const tooLong = (): Deck =>
    withoutApprove([...review, deny], `This ${noun} is too long for the phone. ${AT_THE_DESK}`);
  if (wasCut || (page ? !page.canApprove : isLong)) return tooLong();

  const session = canGrant(origin) && !body.subject && !page ? [reply('This session', 'session')] : [];
  const buttons = [reply('Approve', 'approve'), deny, ...session, ...review];
  const direct: Card = { channel: 'main', loud: true, title, buttons, message: paragraphs(command, footer) };
  const isShort = !isLong && command.length <= LONGEST_DIRECT && !command.includes('\n');
  if (isShort && fits(direct, route)) return { subject, support: [], main: direct };
  if (page) return withoutApprove([...review, deny], reviewIt);

  const rows = wrapRows(command);
  const legend = rows.some((row) => row.endsWith(GOES_ON)) && `${GOES_ON} means that the line goes on.`;
  const whole: Card = {
    channel: 'side',
    // Agent text outside the code block would be read as Markdown, which a title never is.
    title: `${title} · ${whereabouts.replace('\n', ' · ')}`,
    message: paragraphs(fence(rows), legend, toDeny),
    markdown: true,
    buttons,
  };
  if (!fits(whole, route)) return tooLong();
  return withoutApprove([{ kind: 'side', label: 'Review' }, deny], reviewIt, [whole]);
}

/** A path's end says more than its start. */
function folderOf(cwd: string): string {
  const characters = Array.from(line(cwd, 4096));
  let start = Math.max(0, characters.length - 60);
  while (costOf(characters.slice(start).join('')) > 70) start++;
  return `${start > 0 ? '…' : ''}${characters.slice(start).join('')}`;
}
