import type { Bytes, Seal } from '../../sealing/sealing';
import { type Route, topicOf } from '../route';

export type Button =
  /** Posts `body` to the topic for taps. */
  | { kind: 'reply'; label: string; body: string }
  /** Opens the side topic in the browser. */
  | { kind: 'side'; label: string }
  /** Opens the answer page. */
  | { kind: 'page'; label: string; url: string };

/** One ntfy message, masked and within its size limit. */
export interface Card {
  channel: 'main' | 'side';
  /** Never empty: a message without a title is read as typed text. */
  title: string;
  message: string;
  buttons: Button[];
  /** Wakes a dozing phone. */
  loud?: boolean;
  markdown?: boolean;
  /** A later card with the same one replaces this card, where the server and the app can do that. */
  sequenceId?: string;
  /** Tells other machines on the topic what is open. */
  tag?: string;
  /** All that ENCRYPT lets a ping say for itself. */
  hasFinished?: boolean;
  /** Sealed as the card leaves. It then ends the address of the page's button, or without buttons is the message. */
  parcel?: { under: Seal; bytes: Bytes };
}

export const MOST_BUTTONS = 3;

export function hasApprove({ buttons }: Card): boolean {
  return buttons.some(({ label }) => label === 'Approve');
}

/** The card as ntfy's publishing interface takes it. */
export function toNtfy(card: Card, route: Route): object {
  const onSide = card.channel === 'side';
  return {
    topic: topicOf(route, card.channel),
    title: card.title,
    message: card.message,
    priority: card.loud ? 4 : 2,
    actions: card.buttons.length > 0 ? actionsOf(card.buttons, route) : undefined,
    tags: card.tag ? [card.tag] : undefined,
    markdown: card.markdown,
    sequence_id: onSide || route.os !== 'ios' ? card.sequenceId : undefined,
    firebase: onSide ? 'no' : undefined,
  };
}

export function actionsOf(buttons: Button[], route: Route): object[] {
  const address = (channel: 'taps' | 'side'): string => `${route.server}/${topicOf(route, channel)}`;
  return buttons.map((button) =>
    button.kind === 'reply'
      ? { action: 'http', label: button.label, url: `${address('taps')}?firebase=no`, body: button.body, clear: true }
      : { action: 'view', label: button.label, url: button.kind === 'page' ? button.url : address('side') },
  );
}
