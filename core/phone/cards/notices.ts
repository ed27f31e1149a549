// The cards without buttons: outcomes, hints and pings.
import type { Origin } from '../../requests/origin';
import type { Outcome } from '../../requests/outcome';
import type { Ping } from '../../requests/ping';
import type { RequestBody } from '../../requests/request';
import type { Route } from '../route';
import { clip, clipAll, costOf } from './budget';
import type { Card } from './card';
import { line, paragraphs, plainTitle, prose, signatureOf, titleOf } from './phrases';
import { roomForNote } from './sealed';

/** A ping in the user's wording. */
export interface WordedPing {
  ping: Ping;
  title: string;
  body: string;
}

const NOTE_ROOM = 400;
const MOST_IN_DIGEST = 8;

/** A quiet word about one request. `subject` is masked already. */
export function noticeCard(lead: string, note: string, subject: string, origin: Origin): Card {
  const message = paragraphs(line(note, NOTE_ROOM), subject, signatureOf(origin));
  return { channel: 'main', title: titleOf(lead, origin.project), message, buttons: [] };
}

/** What was answered. Text typed at the desk stays there: it may be a password that no mask would know. */
export function outcomeNote(outcome: Outcome, body: RequestBody): string {
  if (outcome.status === 'denied') return outcome.surface === 'phone' ? (outcome.reason ?? '') : '';
  if (outcome.status !== 'answered' || body.kind !== 'question') return '';
  const shown = (choice: string, step: number): string =>
    outcome.surface === 'phone' || body.questions[step]?.options.includes(choice) ? choice : '(typed at the desk)';
  return outcome.answers.map((chosen, step) => chosen.map((choice) => shown(choice, step)).join(', ')).join(' / ');
}

/** One ping, or a digest of several with the newest first. */
export function pingCard(pings: WordedPing[], route: Route): Card {
  const [only] = pings;
  const hasFinished = pings.every(({ ping }) => ping.event === 'done');
  if (only && pings.length === 1) {
    const title = plainTitle(only.title);
    const signature = signatureOf(only.ping.origin);
    const body = clip(prose(only.body), roomForNote(title, route) - costOf(`\n\n${signature}`));
    return { channel: 'main', loud: true, hasFinished, title, message: paragraphs(body, signature), buttons: [] };
  }
  const projects = [...new Set(pings.map(({ ping }) => ping.origin.project))];
  const title = plainTitle(`${pings.length} updates · ${projects.join(', ')}`);
  const newestFirst = pings.toSorted((a, b) => b.ping.createdAt - a.ping.createdAt);
  // Failures are the last to be left out.
  const shown = newestFirst
    .toSorted((a, b) => Number(b.ping.event === 'error') - Number(a.ping.event === 'error'))
    .slice(0, MOST_IN_DIGEST);
  const unshown = pings.length - shown.length;
  const more = unshown > 0 ? `And ${unshown} more.` : '';
  const room = roomForNote(title, route) - costOf(more) - shown.length * costOf('\n\n\n');
  const share = Math.floor(room / shown.length);
  const signatures = shown.map(({ ping }) => signatureOf(ping.origin, Math.min(120, share / 2 - 10)));
  const news = clipAll(
    shown.map((each) => `${line(each.title, 60)}: ${line(each.body, 400)}`),
    room - costOf(signatures.join('')),
  );
  const entries = news.map((text, index) => `${text}\n${signatures[index]}`);
  return { channel: 'main', loud: true, hasFinished, title, message: paragraphs(...entries, more), buttons: [] };
}
