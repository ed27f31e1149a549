// The last step before ntfy. Every card passes here, so under ENCRYPT no kind of card can go out in clear.
import { pageAddress } from '../../page/link';
import type { Note } from '../../page/messages';
import { bytesWithin, jsonBytes, seal } from '../../sealing/sealing';
import type { Route } from '../route';
import { clip, costOf, roomOn } from './budget';
import type { Button, Card } from './card';

export async function sealCard(plain: Card, route: Route, now: number): Promise<Card> {
  const { parcel, ...card } = conceal(plain, route, now);
  if (!parcel) return card;
  const sealed = await seal(parcel.under, parcel.bytes);
  if (card.buttons.length === 0) return { ...card, message: sealed };
  const buttons = card.buttons.map((button) =>
    button.kind === 'page' ? { ...button, url: button.url + sealed } : button,
  );
  return { ...card, buttons };
}

/** The card with nothing of its own words, and one button to the page. */
export function discreet({ channel, loud, hasFinished, sequenceId, tag, parcel }: Card, button: Button): Card {
  const news = hasFinished ? 'An agent has finished.' : 'An agent needs you.';
  const message = loud ? news : 'This no longer needs you.';
  return { channel, loud, hasFinished, sequenceId, tag, parcel, title: 'TaskBell', message, buttons: [button] };
}

/** What the message of a card without buttons may cost. Sealed into a link, it has less room. */
export function roomForNote(title: string, route: Route): number {
  const card: Card = { channel: 'main', title, message: '', buttons: [] };
  if (!route.page?.key) return roomOn(card, route);
  const cover = discreet(card, noteButton(route.page.url, route));
  const frame: Note = { title, text: '', at: Number.MAX_SAFE_INTEGER };
  return bytesWithin(roomOn(cover, route) - costOf(cover.message)) - jsonBytes(frame).length;
}

function conceal(card: Card, route: Route, now: number): Card {
  const { page, topic } = route;
  if (!page?.key || (card.parcel && card.buttons.length === 0)) return card;
  const toPage = card.buttons.find(({ kind }) => kind === 'page');
  if (toPage) return discreet(card, { ...toPage, label: 'Open' });
  const note: Note = { title: card.title, text: clip(card.message, roomForNote(card.title, route)), at: now };
  return {
    ...discreet(card, noteButton(page.url, route)),
    parcel: { under: { key: page.key, subject: topic, role: 'note' }, bytes: jsonBytes(note) },
  };
}

function noteButton(url: string, { server, topic }: Route): Button {
  return { kind: 'page', label: 'Open', url: pageAddress(url, { kind: 'note', server, topic, sealed: '' }) };
}
