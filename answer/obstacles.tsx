import type { VNode } from 'preact';
import type { Obstacle } from './channel';
import { type Mark, Notice } from './notice';

const PAIR_AGAIN =
  'On your computer, run “taskbell pair” (in the editor, TaskBell: Pair Phone) and open its key link in this browser. Then open the card again.';

type Hindrance = Obstacle | 'no-link' | 'insecure' | 'framed';

const WORDS: Record<Hindrance, [Mark, string, string]> = {
  'no-link': ['late', 'Nothing to answer', 'This is the TaskBell answer page. Open it from a card or a banner.'],
  damaged: ['alert', 'This link is damaged', 'It may have been cut short. Open it again from its card or banner.'],
  'no-key': ['lock', 'This browser has no key', PAIR_AGAIN],
  'wrong-key': [
    'lock',
    'This browser’s key does not fit',
    `The key has changed, or the link is damaged. ${PAIR_AGAIN}`,
  ],
  incomplete: [
    'alert',
    'This request did not arrive whole',
    'A part is missing or was altered, so it cannot be answered here. Answer it at the desk.',
  ],
  unheard: [
    'late',
    'Your computer has not replied',
    'It may be asleep or offline, or the request may be over. If it is open, it appears here as soon as there is a reply, and Approve and Deny on its card still work.',
  ],
  outdated: [
    'alert',
    'This copy of the page is too old',
    'It cannot show all of this request. Answer at the desk, then publish a new copy with “taskbell answer-page”.',
  ],
  unknown: [
    'late',
    'No request has this address',
    'It is over, or the link is damaged. “taskbell inbox” lists what is open.',
  ],
  insecure: [
    'alert',
    'This page needs https',
    'Browsers offer encryption only there. Set ANSWER_URL to an https address.',
  ],
  framed: [
    'alert',
    'Open this page by itself',
    'It does not work inside another page, which could disguise its buttons.',
  ],
};

export function Hindered({ by }: { by: Hindrance }): VNode {
  const [mark, title, advice] = WORDS[by];
  return (
    <Notice mark={mark} title={title}>
      <p>{advice}</p>
    </Notice>
  );
}
