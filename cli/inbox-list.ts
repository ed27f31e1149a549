import type { Snapshot } from '../core/hub/snapshot';
import type { Origin } from '../core/requests/origin';
import { describeOutcome, describeSession, summarize } from '../core/requests/wording';
import { describeDuration, headline, shorten } from '../core/text';

interface Screen {
  numbers: ReadonlyMap<string, number>;
  columns: number;
  rows: number;
}

const RECENT_LISTED = 5;

/** The inbox as lines of text. On a screen it is cut to fit, with the oldest requests in view. */
export function listInbox(snapshot: Snapshot, now: number, screen?: Screen): string[] {
  const { open, followUps = [], sessions, recent, phone, snoozedUntil = 0 } = snapshot;
  const labelOf = (id: string): string => (screen ? `${screen.numbers.get(id)}.`.padStart(4) : '   -');
  const waiting = open.flatMap((request) => {
    const { id, body, origin, expiresAt } = request;
    const push = phone.pushes[id];
    return [
      `${labelOf(id)} ${body.kind === 'approval' ? 'Approve?' : 'Question:'} ${summarize(request, 200)}`,
      ...(body.kind === 'approval' ? [`     It ${headline(body.reason, 200)}.`] : []),
      `     ${describeDuration(expiresAt - now)} left · ${describeSession(origin)}`,
      ...(push?.state === 'failed' ? [`     Not sent to the phone: ${push.cause}`] : []),
    ];
  });
  const agents = sessions.map(
    ({ state, since, origin }) =>
      `  ${state.padEnd(8)}${describeDuration(now - since).padStart(10)}  ${describeSession(origin)}`,
  );
  const outcomes = recent
    .slice(0, RECENT_LISTED)
    .map(({ request, outcome }) => `  ${describeOutcome(outcome)}: ${summarize(request, 200)}`);
  const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? ['', title, ...lines] : []);
  const lines = [
    `TaskBell: ${open.length === 0 ? 'nothing is' : open.length} waiting. Phone: ${phone.state}. ${phone.detail}`,
    ...(snoozedUntil > now ? [`Pings are snoozed for another ${describeDuration(snoozedUntil - now)}.`] : []),
    ...section('Waiting for you', waiting),
    ...section(
      'Ready for a next instruction',
      followUps.map(({ id, origin }) => `${labelOf(id)} ${describeSession(origin)}`),
    ),
    ...section('Sessions', agents),
    ...section('Recent', outcomes),
  ];
  if (!screen) return lines;
  const shown = lines.length > screen.rows ? [...lines.slice(0, screen.rows - 1), '  …'] : lines;
  return shown.map((line) => shorten(line, screen.columns));
}

/** Without each caller's process ids and desktop variables, which are the hub's own business. */
export function printableSnapshot({ open, followUps = [], sessions, recent, phone, snoozedUntil }: Snapshot): object {
  const plain = <T extends { origin: Origin }>(item: T): T => ({
    ...item,
    origin: { ...item.origin, terminal: undefined },
  });
  return {
    requests: open.map(plain),
    followUps: followUps.map(plain),
    sessions: sessions.map(plain),
    recent: recent.map((entry) => ({ ...entry, request: plain(entry.request) })),
    phone,
    snoozedUntil,
  };
}
