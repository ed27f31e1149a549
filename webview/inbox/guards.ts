import { useLayoutEffect, useRef } from 'preact/hooks';
import { useRedraw } from '../redraw';

/** Longer than a double click, and than the time that a hand needs to stop. */
const GUARD_MS = 600;

/**
 * Says which cards have just appeared or moved on screen, where a click meant for another card could land on them.
 * The component that calls it must be the one that renders on every change of layout.
 */
export function useGuards(): (id: string) => boolean {
  const redraw = useRedraw();
  const timers = useRef(new Map<string, number>()).current;
  // Read while rendering, when the page still shows what the user was aiming at.
  const before = cardTops();

  useLayoutEffect(() => {
    const moved = [...cardTops()].filter(([id, top]) => {
      const was = before.get(id);
      return was === undefined || (Math.abs(top - was) > 1 && top < window.innerHeight);
    });
    for (const [id] of moved) {
      clearTimeout(timers.get(id));
      timers.set(
        id,
        setTimeout(() => timers.delete(id) && redraw(), GUARD_MS),
      );
    }
    if (moved.length > 0) redraw();
  });

  return (id) => timers.has(id) || !before.has(id);
}

function cardTops(): Map<string, number> {
  const cards = [...document.querySelectorAll('.card')];
  return new Map(cards.map((card) => [card.id, card.getBoundingClientRect().top]));
}
