import { hasNumberLabels } from '../../requests/answers';
import type { Question, QuestionBody } from '../../requests/request';
import { clip, clipAll, costOf, fits, roomOn, SIDE_ROOM } from './budget';
import { type Button, type Card, MOST_BUTTONS } from './card';
import { contextCards } from './context';
import { type Deck, type Sitting, SUBJECT_ROOM } from './deck';
import { distinct, line, paragraphs, plainTitle, prose, signatureOf, titleOf } from './phrases';

/** More options than this are a numbered list. */
const MOST_TAPPABLE = 9;
/** Three labels share the width of a notification. */
const LABEL_ROOM = 24;
const OPENING_ROOM = 300;
const READ_ALL = 'Open it to read all and answer.';

/** The cards for the request's question at `step`. The context goes with the first. */
export function questionDeck(body: QuestionBody, step: number, question: Question, sitting: Sitting): Deck {
  const { origin, route, code, ownTitle, page } = sitting;
  const count = body.questions.length;
  const several = page ? `${count} questions` : `Question ${step + 1} of ${count}`;
  const lead = count > 1 ? several : 'Question';
  // On a lock screen, the options push the signature out of sight.
  const place = ownTitle ?? [origin.project, origin.sessionTitle].filter(Boolean).join(' · ');
  const title = ownTitle && count === 1 ? plainTitle(ownTitle) : titleOf(lead, place);
  const subject = line(question.question, SUBJECT_ROOM);
  const signature = signatureOf(origin);
  const text = prose(question.question);
  const context = step === 0 ? prose(body.context ?? '') : '';
  const options = question.options.map((option) => line(option, SIDE_ROOM));
  const list = options.map((option, index) => `${hasNumberLabels(question) ? '•' : `${index + 1}.`} ${option}`);
  const choices = choiceButtons(question, options, sitting);
  const mustType = question.allowFreeText || choices.length === 0;
  // A typed number picks an option, so the numbers are shown wherever typing is offered.
  const shownList = !mustType && choices.length <= MOST_BUTTONS && areWhole(choices, options) ? [] : list;
  const advice = howToType(question, code);

  // A card keeps its own choices only if it shows all that there is to read, and has room for them beside the page's.
  // Three of them take the page's place, unless it is the only place to type.
  const leadingToPage = (open: Button): Card => {
    const isTappable = choices.length <= MOST_BUTTONS - Number(mustType && route.os !== 'android');
    const buttons = [...(isTappable ? choices : []), open].slice(0, MOST_BUTTONS);
    const typing = route.os === 'android' && (mustType || !isTappable) && advice;
    const message = paragraphs(text, (isTappable ? shownList : list).join('\n'), context, typing, signature);
    const card: Card = { channel: 'main', loud: true, title, message, buttons };
    if (count === 1 && fits(card, route)) return card;
    const rest = paragraphs(READ_ALL, signature);
    const room = Math.min(OPENING_ROOM, roomOn({ title, buttons: [open] }, route) - costOf(`\n\n${rest}`));
    return { ...card, buttons: [open], message: paragraphs(clip(text, room), rest) };
  };
  if (page) return { subject, support: [], main: leadingToPage(page.button('Open')) };

  const sideCard = (): Card => {
    const buttons = choices.length <= MOST_BUTTONS ? choices : [];
    const footer = paragraphs((mustType || buttons.length === 0) && advice, signature);
    const room = SIDE_ROOM - costOf(footer) - 2 * (list.length + 4);
    const [asked, ...listed] = clipAll([text, ...list], room);
    return { channel: 'side', title, buttons, message: paragraphs(asked, listed.join('\n'), footer) };
  };

  // Only Android's app has a message bar.
  const typesOnSide = mustType && route.os !== 'android';
  const typing: Button[] = typesOnSide ? [{ kind: 'side', label: 'Type answer' }] : [];
  const [first = [], ...later] = inThrees([...choices, ...typing]);
  const more = later.length > 0 && `The other buttons are on the next ${later.length > 1 ? 'cards' : 'card'}.`;
  const message = paragraphs(text, shownList.join('\n'), context, more, mustType && advice, signature);
  const whole: Card = { channel: 'main', loud: true, title, buttons: first, message };
  if (fits(whole, route)) {
    const overflow = later.map((buttons, index): Card => {
      const place = `Buttons ${index + 2}/${later.length + 1}: ${subject}`;
      return { channel: 'main', title, buttons, message: paragraphs(place, signature) };
    });
    const reading = typesOnSide && context ? contextCards(context, signature) : [];
    return {
      subject,
      main: whole,
      support: [...(typesOnSide ? [...reading, sideCard()] : []), ...overflow.toReversed()],
    };
  }

  // The side topic gets the text. The main card keeps its choices only if the question itself is whole on it.
  const support = [...(context ? contextCards(context, signature) : []), sideCard()];
  const read: Button = { kind: 'side', label: 'Read and answer' };
  const footer = paragraphs(mustType && route.os !== 'ios' && advice, signature);
  const brief: Card = {
    ...whole,
    buttons: [read, ...choices],
    message: paragraphs(text, shownList.join('\n'), 'There is context to read first.', footer),
  };
  if (context && choices.length < MOST_BUTTONS && fits(brief, route)) return { subject, support, main: brief };
  const rest = paragraphs(READ_ALL, signature);
  const opening = clip(text, roomOn({ title, buttons: [read] }, route) - costOf(`\n\n${rest}`));
  return { subject, support, main: { ...whole, buttons: [read], message: paragraphs(opening, rest) } };
}

function choiceButtons(question: Question, options: string[], sitting: Sitting): Button[] {
  if (question.multiSelect || options.length > MOST_TAPPABLE) return [];
  const labels = options.map((option) => clip(option, LABEL_ROOM) || '…');
  return distinct(labels).map((label, index) => ({ kind: 'reply', label, body: sitting.sign(String(index)) }));
}

function areWhole(buttons: Button[], options: string[]): boolean {
  return buttons.every(({ label }, index) => label === options[index]);
}

export function howToType(question: Question, code: string): string {
  return `Type ${code} and then ${whatToType(question)}.`;
}

function whatToType(question: Question): string {
  if (question.options.length === 0) return 'your answer';
  const byLabel = hasNumberLabels(question);
  const several = byLabel ? 'your choices, with commas' : 'the numbers of your choices (such as 1 2)';
  const one = byLabel ? 'your choice' : 'the number of your choice';
  return `${question.multiSelect ? several : one}${question.allowFreeText ? ' or your own answer' : ''}`;
}

function inThrees(buttons: Button[]): Button[][] {
  return Array.from({ length: Math.ceil(buttons.length / MOST_BUTTONS) }, (_, card) =>
    buttons.slice(card * MOST_BUTTONS, (card + 1) * MOST_BUTTONS),
  );
}
