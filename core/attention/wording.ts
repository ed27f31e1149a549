// The title and body of each ping, and of a request's banner, in the user's own wording where they have one.
import type { Origin } from '../requests/origin';
import type { Answer } from '../requests/outcome';
import type { Ping } from '../requests/ping';
import type { ApprovalBody, QuestionBody, Request } from '../requests/request';
import { maskCommand, maskText } from '../secrets/mask';
import type { EventSettings, Settings } from '../settings/settings';
import { describeDuration, headline, shorten, visibleCommand, visibleText } from '../text';
import { plainWords } from './plain-words';

export interface Words {
  title: string;
  body: string;
}

export interface RequestWords extends Words {
  /** What MESSAGE_QUESTION or MESSAGE_APPROVAL adds to the request's own text, on one line. It may be empty. */
  note: string;
  choices: { label: string; answer: Answer }[];
}

/** What TITLE_<EVENT> and MESSAGE_<EVENT> may hold in braces. */
export const PLACEHOLDERS = [
  'project',
  'branch',
  'agent',
  'session',
  'host',
  'event',
  'title',
  'message',
  'duration',
] as const;
type Values = Record<(typeof PLACEHOLDERS)[number], string>;

const TITLE_LENGTH = 120;
export const BODY_LENGTH = 240;
const NOTE_LENGTH = 100;
/** Two lines of a narrow banner. Every daemon shows that much beside its buttons. */
const WHOLE_ON_A_BANNER = 80;
const MOST_BUTTONS = 3;
const LONGEST_LABEL = 20;
/** Far more than is ever shown, so that a secret is still whole when it is masked. */
export const READ_LENGTH = 16_000;

export function wordPing(ping: Ping, settings: Settings, background: string[] = []): Words {
  const { event, origin, tookMs } = ping;
  const duration = tookMs === undefined ? '' : describeDuration(tookMs);
  const agent = origin.agentName;
  const ofTurn = new Map([
    ['done', `${agent} finished${duration && ` in ${duration}`}`],
    ['error', `${agent} failed${duration && ` after ${duration}`}`],
    ['waiting', `${agent} is waiting for you`],
  ]).get(event);
  const title = ping.title ?? ofTurn ?? (event === 'notify' ? agent : event);
  // A turn's last message is only begun. What a script or model chose to send stays whole.
  const message = ofTurn && !ping.title ? openingOfTurn(ping) : visibleText(maskText(ping.message));
  const words = reword(settings.event(event), origin, { event, title, message, duration });
  const running = background.length > 0 ? `Still running: ${opening(background.join(', '), 80)}\n` : '';
  return { title: words.title, body: `${running}${words.body}`.trim() || opening(title, TITLE_LENGTH) };
}

export function wordRequest({ body, origin }: Request, settings: Settings): RequestWords {
  const { title, message, choices } = body.kind === 'approval' ? wordApproval(body) : wordQuestion(body);
  const own = settings.event(body.kind);
  const values = { event: body.kind, title: `${origin.agentName} ${title}`, message, duration: '' };
  // The request's own text is always shown, so the user's wording is what is left without {message}.
  const added = reword(own, origin, { ...values, message: '' }).body;
  const note = opening(added, NOTE_LENGTH).replace(/^[\s:,-]+|[\s:,-]+$/g, '');
  return {
    title: reword(own, origin, values).title,
    body: shorten(note ? `${message}\n${note}` : message, BODY_LENGTH),
    note,
    choices,
  };
}

type Gist = Pick<RequestWords, 'title' | 'choices'> & { message: string };

function wordApproval({ command, shell, reason, subject }: ApprovalBody): Gist {
  const masked =
    command.length > READ_LENGTH ? maskText(shorten(command, READ_LENGTH)) : maskCommand(command, shell).text;
  const shown = visibleCommand(shorten(masked, BODY_LENGTH));
  const isWhole = !subject && masked === command && shown.length <= WHOLE_ON_A_BANNER && !shown.includes('\n');
  const approve = { label: 'Approve', answer: { status: 'approved', scope: 'once' } } as const;
  return {
    title: 'needs approval',
    message: `${isWhole ? shown : headline(shown, WHOLE_ON_A_BANNER)}\nRisk: ${opening(reason, 100)}`,
    choices: [...(isWhole ? [approve] : []), { label: 'Deny', answer: { status: 'denied' } }],
  };
}

function wordQuestion({ questions }: QuestionBody): Gist {
  const { question, options, multiSelect } = questions[0] ?? { question: '', options: [], multiSelect: false };
  const message = opening(question, BODY_LENGTH - 40);
  const fits =
    questions.length === 1 &&
    !multiSelect &&
    question.length <= 2 * WHOLE_ON_A_BANNER &&
    options.length <= MOST_BUTTONS &&
    options.every((option) => opening(option, LONGEST_LABEL) === option);
  return {
    title: questions.length > 1 ? `has ${questions.length} questions` : 'has a question',
    message,
    choices: fits ? options.map((label) => ({ label, answer: { status: 'answered', answers: [[label]] } })) : [],
  };
}

function reword(
  own: EventSettings,
  origin: Origin,
  given: Pick<Values, 'event' | 'title' | 'message' | 'duration'>,
): Words {
  const { project, branch = '', agentName: agent, host, sessionTitle = '' } = origin;
  const values: Values = { ...given, project, branch, agent, host, session: opening(sessionTitle, 50) };
  // In one pass, so that braces in an agent's text stay text.
  const fill = (template: string): string =>
    template.replace(/\{(\w+)\}/g, (whole, word: string) => {
      const name = PLACEHOLDERS.find((known) => known === word.toLowerCase());
      return name ? values[name] : whole;
    });
  const title = `${shorten(project, 40)}${branch && ` (${shorten(branch, 24)})`}: ${given.title}`;
  return {
    title: opening(fill(own.title ?? '').trim() || title, TITLE_LENGTH),
    body: own.message ? visibleText(fill(own.message)) : given.message,
  };
}

/** A last message is Markdown, and is masked both with and without its marks. An error is a program's output. */
function openingOfTurn({ event, message }: Ping): string {
  const text =
    event === 'done' ? plainWords(shorten(maskText(shorten(message, READ_LENGTH)), 8 * BODY_LENGTH)) : message;
  return opening(text, BODY_LENGTH - 40);
}

/** Masked before it is cut: half a secret is no longer recognised. */
function opening(text: string, length: number): string {
  return headline(maskText(shorten(text, READ_LENGTH)), length);
}
