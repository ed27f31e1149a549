import type { Words } from '../../attention/wording';
import { clip, costOf, roomOn } from './budget';
import type { Button, Card } from './card';
import { type Deck, type Sitting, SUBJECT_ROOM } from './deck';
import { line, paragraphs, plainTitle, prose, signatureOf } from './phrases';

/** A done ping that takes a reply. `words` are the ping's. */
export function followUpDeck(words: Words, { origin, route, code, page }: Sitting): Deck {
  const title = plainTitle(words.title);
  // Only Android's app has a message bar.
  const onSide: Button[] = route.os === 'android' ? [] : [{ kind: 'side', label: 'Reply' }];
  const buttons = page ? [page.button('Reply')] : onSide;
  const footer = paragraphs(howToFollowUp(code), signatureOf(origin));
  const message = paragraphs(
    clip(prose(words.body), roomOn({ title, buttons }, route) - costOf(`\n\n${footer}`)),
    footer,
  );
  const side: Card[] = !page && onSide.length > 0 ? [{ channel: 'side', title, message, buttons: [] }] : [];
  const main: Card = { channel: 'main', loud: true, hasFinished: true, title, message, buttons };
  return { subject: line(words.body, SUBJECT_ROOM), support: side, main };
}

export function howToFollowUp(code: string): string {
  return `To go on, type ${code} and then the next instruction.`;
}
