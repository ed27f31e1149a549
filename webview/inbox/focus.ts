import { useLayoutEffect } from 'preact/hooks';
import type { InboxStore } from './store';

/**
 * Moves the focus to the card that the extension asks for, and onward from a card that closes. It lands on the card
 * and never on a button or field, so that keys meant for the last card do nothing.
 */
export function useCardFocus(store: InboxStore): void {
  const held = document.activeElement;
  const place = [...document.querySelectorAll('.card')].findIndex((card) => card.contains(held));

  useLayoutEffect(() => {
    const wanted = store.wanted === undefined ? null : document.getElementById(store.wanted);
    if (wanted) {
      store.wanted = undefined;
      wanted.focus({ preventScroll: true });
      wanted.scrollIntoView({ block: 'nearest' });
      return;
    }
    if (place < 0 || held?.isConnected || !document.hasFocus()) return;
    const cards = [...document.querySelectorAll<HTMLElement>('.card')];
    (cards[place] ?? cards.at(-1) ?? document.querySelector('main'))?.focus({ preventScroll: true });
  });
}

/** Up and Down move between cards, while the focus is on a card itself. */
export function stepBetweenCards({ key, target }: KeyboardEvent): void {
  if (!(target instanceof HTMLElement) || !target.matches('.card')) return;
  const next = { ArrowDown: target.nextElementSibling, ArrowUp: target.previousElementSibling }[key];
  if (next instanceof HTMLElement) next.focus();
}
