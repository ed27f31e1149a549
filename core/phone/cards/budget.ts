// How much a card can hold. Every size here is a cost: bytes of UTF-8, once escaped as ntfy escapes JSON.
import type { Route } from '../route';
import { actionsOf, type Card, toNtfy } from './card';

/** Firebase takes 4000 bytes, and ntfy silently cuts the excess from Android's copy of the message. */
const ENVELOPE = 3800;
const ENVELOPE_OVERHEAD = 750;
/** For the tag and the sequence id, which are added later. */
const LABELLING = 70;
const ACTION_ID = String.raw`\"id\":\"0123456789\",\"clear\":false,`.length;
/** Past these the server turns the message into an attachment and keeps its buttons, or refuses it. */
const LONGEST_MESSAGE = 4095;
const LONGEST_POST = 8191;

/** What a side card's text may cost, whatever its title and buttons. */
export const SIDE_ROOM = 4000;

export function costOf(text: string): number {
  return Buffer.byteLength(JSON.stringify(text).replace(/[<>&\u2028\u2029]/g, '\\u0000')) - '""'.length;
}

/** What the message of a card on the main topic may cost. The envelope holds each field twice, and the title thrice. */
export function roomOn({ title, buttons }: Pick<Card, 'title' | 'buttons'>, route: Route): number {
  const actions = buttons.length > 0 ? costOf(JSON.stringify(actionsOf(buttons, route))) : 0;
  const twice = actions + buttons.length * ACTION_ID + LABELLING;
  return Math.floor((ENVELOPE - ENVELOPE_OVERHEAD - 3 * costOf(title)) / 2) - twice;
}

/** Whether the card reaches every client whole. */
export function fits(card: Card, route: Route): boolean {
  if (Buffer.byteLength(card.message) > LONGEST_MESSAGE) return false;
  return card.channel === 'main'
    ? costOf(card.message) <= roomOn(card, route)
    : Buffer.byteLength(JSON.stringify(toNtfy(card, route))) + LABELLING <= LONGEST_POST;
}

/** The start of the text within `room`, with a visible cut. */
export function clip(text: string, room: number): string {
  if (text.length <= room && costOf(text) <= room) return text;
  let left = room - costOf('…');
  let kept = '';
  for (const character of text) {
    left -= costOf(character);
    if (left < 0) break;
    kept += character;
  }
  return `${kept.trimEnd()}…`;
}

/** Clips the longest texts alike until all fit in `room` together. */
export function clipAll(texts: string[], room: number): string[] {
  const costs = texts.map(costOf).toSorted((a, b) => a - b);
  let left = room;
  for (const [index, cost] of costs.entries()) {
    const share = Math.floor(left / (costs.length - index));
    if (cost > share) return texts.map((text) => clip(text, share));
    left -= cost;
  }
  return texts;
}
