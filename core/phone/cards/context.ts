import { costOf, SIDE_ROOM } from './budget';
import type { Card } from './card';
import { fence, wrapRows } from './code-block';
import { paragraphs } from './phrases';

/** Leaves space for the fence and the note on what was cut. */
const PART_ROOM = SIDE_ROOM - 200;

/** Masked context as one or two side cards. Longer context keeps its start and its end, where errors are. */
export function contextCards(context: string, title: string): Card[] {
  const isHuge = context.length > 2 * PART_ROOM;
  const ends = isHuge ? [context.slice(0, PART_ROOM), context.slice(-PART_ROOM)] : [context];
  const rows = ends.flatMap((end) => wrapRows(end.replace(/\p{Cs}/gu, '')));
  const head = rowsWithin(rows);
  const tail = rowsWithin(rows.slice(head.length).toReversed()).toReversed();
  const isCut = isHuge || head.length + tail.length < rows.length;
  const note = isCut && 'The middle is cut here. All of it is in the TaskBell inbox.';
  const messages = [paragraphs(fence(head), note), ...(tail.length > 0 ? [fence(tail)] : [])];
  const cards = messages.map((message, index): Card => {
    const part = messages.length > 1 ? ` ${index + 1}/2` : '';
    return { channel: 'side', title: `Context${part} · ${title}`, message, markdown: true, buttons: [] };
  });
  // The newest card is on top.
  return cards.toReversed();
}

function rowsWithin(rows: string[]): string[] {
  let left = PART_ROOM;
  const end = rows.findIndex((row) => (left -= costOf(`${row}\n`)) < 0);
  return end < 0 ? rows : rows.slice(0, end);
}
