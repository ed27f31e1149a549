import type { Origin } from '../../requests/origin';
import type { Route } from '../route';
import { fits } from './budget';
import type { Button, Card } from './card';
import { paragraphs, prose } from './phrases';

/** What composing needs besides the request's body. */
export interface Sitting {
  origin: Origin;
  route: Route;
  /** From TITLE_QUESTION or TITLE_APPROVAL, if the user has set it. */
  ownTitle?: string;
  /** What typed text starts with, to be meant for this card. */
  code: string;
  /** The body of the button for one choice. Only an offered choice is ever signed. */
  sign(choice: string): string;
  /** With ANSWER_URL. The page then does all that the side topic would. */
  page?: { button(label: string): Button; canApprove: boolean };
}

/** The messages for one approval, or for one question of a request. */
export interface Deck {
  /** Published first, so that they are there when the main card rings. */
  support: Card[];
  main: Card;
  /** A few masked words that stand for the request in its outcome. */
  subject: string;
}

export const SUBJECT_ROOM = 160;

/** The user's own words go last, and only where there is room left, so they never cost a card its text or a button. */
export function withNote(deck: Deck, note: string, route: Route): Deck {
  const main = { ...deck.main, message: paragraphs(deck.main.message, prose(note)) };
  return note && fits(main, route) ? { ...deck, main } : deck;
}
