// A request as the phone's page shows it. It is built field by field, so that nothing new leaves the machine unmasked.
import type { View } from '../page/messages';
import type { Origin } from '../requests/origin';
import type { ApprovalBody, QuestionBody, Request } from '../requests/request';
import { wordsFor } from '../requests/subject';
import { jsonBytes } from '../sealing/sealing';
import { maskText } from '../secrets/mask';
import { shorten } from '../text';
import { clip, clipAll, costOf } from './cards/budget';
import { distinct, line, prose } from './cards/phrases';
import { type Outgoing, outgoing } from './outgoing';
import type { Route } from './route';

const AT_THE_DESK = 'so it can be approved only at the desk.';
const CUT = '\n\n⟨The middle is cut here. All of it is in the TaskBell inbox.⟩\n\n';
const LAST_MESSAGE_LENGTH = 2000;
const PREVIEW_ROOM = 1000;
/** For the number that tells two labels apart. */
const NUMBER_ROOM = '30. '.length;

/** At most `room` bytes of JSON. */
export function phoneView(
  request: Request,
  salt: string,
  room: number,
  route: Pick<Route, 'shareDiffs' | 'page'> = {},
): View {
  const { id, body, createdAt, expiresAt } = request;
  const origin = originOf(request.origin, body.kind === 'approval');
  const viewOf = (shown: Request['body'], noApprove?: string): View => ({
    request: { id, origin, body: shown, createdAt, expiresAt },
    noApprove,
    salt,
  });
  const roomBeside = (shown: Request['body']): number => room - jsonBytes(viewOf(shown)).length;
  switch (body.kind) {
    case 'approval':
      return viewOf(...approvalOf(outgoing(body, route), roomBeside));
    case 'question':
      return viewOf(questionsOf(body, roomBeside));
  }
}

function originOf(
  { agentName, project, branch, host, sessionId, sessionTitle, cwd }: Origin,
  withFolder: boolean,
): Origin {
  return {
    agent: '',
    agentName: line(agentName, 60),
    project: line(project, 60),
    branch: branch && line(branch, 60),
    host: line(host, 60),
    sessionId: sessionId?.slice(-6),
    sessionTitle: sessionTitle && line(sessionTitle, 80),
    cwd: withFolder ? keepEnds(maskText(cwd), 500, '…') : '',
  };
}

function approvalOf({ body, flaw }: Outgoing, roomBeside: (shown: ApprovalBody) => number): [ApprovalBody, string?] {
  const whole: ApprovalBody = { ...body, reason: line(body.reason, 300) };
  const start = (text: string): string => clip(shorten(text, PREVIEW_ROOM + 1), PREVIEW_ROOM);
  const subject = body.subject && { ...body.subject, content: start(body.subject.content) };
  const opening = { ...whole, command: start(body.command), subject };
  if (flaw) return [opening, `${flaw}, ${AT_THE_DESK}`];
  return roomBeside(whole) >= 0
    ? [whole]
    : [opening, `This ${wordsFor(body).noun} is too long for the phone, ${AT_THE_DESK}`];
}

/** The questions come first, but leave the context a third of the room if it needs that much. */
function questionsOf(body: QuestionBody, roomBeside: (shown: QuestionBody) => number): QuestionBody {
  // A last message was cut before it was masked, so its end may hold half a secret.
  const context = shorten(prose(body.context ?? ''), body.followUp ? LAST_MESSAGE_LENGTH : Infinity);
  const withTexts = (texts: string[], shownContext: string): QuestionBody => ({
    kind: 'question',
    questions: body.questions.map(({ options, multiSelect, allowFreeText }) => ({
      question: texts.shift() ?? '',
      options: distinct(options.map(() => texts.shift() || '…')),
      multiSelect,
      allowFreeText,
    })),
    context: shownContext || undefined,
    ...(body.followUp && { followUp: {} }),
  });
  const texts = body.questions.flatMap(({ question, options }) => [question, ...options].map(prose));
  const room = roomBeside(withTexts([], '…')) - texts.length * NUMBER_ROOM;
  const kept = clipAll(texts, room - Math.min(costOf(context), Math.floor(room / 3)));
  return withTexts([...kept], keepEnds(context, room - costOf(kept.join('')), CUT));
}

/** Errors are at the end of a log, and a folder's name at the end of its path. */
function keepEnds(text: string, room: number, mark: string): string {
  if (text.length <= room && costOf(text) <= room) return text;
  const half = Math.floor((room - costOf(mark)) / 2);
  const within = (characters: string[]): string[] => {
    let left = half;
    return characters.filter((character) => (left -= costOf(character)) >= 0);
  };
  const start = within(Array.from(text.slice(0, half + 1)));
  const end = within(Array.from(text.slice(-half - 1)).toReversed()).toReversed();
  return [...start, mark, ...end].join('');
}
