// Agent text on its way into a card: masked first, then made visible, then cut.
import type { Origin } from '../../requests/origin';
import { maskText } from '../../secrets/mask';
import { headline, visibleText } from '../../text';
import { clip, clipAll, costOf } from './budget';

const TITLE_ROOM = 130;
const SIGNATURE_ROOM = 220;

export function prose(text: string): string {
  return visibleText(maskText(text)).trim();
}

/** The opening words on one line, within `room`. */
export function line(text: string, room: number): string {
  // ntfy decodes a title or label that looks like a mail header's encoded word.
  return clip(headline(maskText(text), room + 1).replaceAll('=?', '= ?'), room);
}

/** "Lead · shop". The end stays in sight however long the lead is. */
export function titleOf(lead: string, place: string): string {
  const end = ` · ${line(place, 48)}`;
  return `${line(lead, TITLE_ROOM - costOf(end))}${end}`;
}

export function plainTitle(title: string): string {
  return line(title, TITLE_ROOM) || 'TaskBell';
}

/** "Claude Code · shop (main) · laptop · Fix the checkout": who speaks, on every card. */
export function signatureOf(origin: Origin, room: number = SIGNATURE_ROOM): string {
  const session = origin.sessionTitle || (origin.sessionId ? `session ${origin.sessionId.slice(-6)}` : '');
  const names = [origin.agentName, origin.project, origin.branch ?? '', origin.host, session];
  const [agent, project, branch, host, title] = clipAll(
    names.map((name) => line(name, 60)),
    room,
  );
  return [agent, branch ? `${project} (${branch})` : project, host, title].filter(Boolean).join(' · ');
}

/** Cutting and masking can make two labels alike. */
export function distinct(labels: string[]): string[] {
  return new Set(labels).size < labels.length ? labels.map((label, index) => `${index + 1}. ${label}`) : labels;
}

export function paragraphs(...texts: (string | false | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n').trim();
}
