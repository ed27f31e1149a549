import { randomBytes } from 'node:crypto';
import { Reports } from '../agents/reports';
import { Dispatcher } from '../attention/dispatcher';
import { Snooze } from '../attention/snooze';
import type { Clock } from '../clock';
import { Workplace } from '../desktop/workplace';
import type { Machine } from '../machine';
import { DeskPage } from '../page/desk-page';
import { readPageFile } from '../page/page-file';
import { pathsOf, shortHost } from '../paths';
import { Phone } from '../phone/phone';
import { isFollowUp } from '../requests/follow-up';
import type { ClosedRequest } from '../requests/outcome';
import { withWaiting } from '../sessions/transitions';
import { LiveSettings } from '../settings/live-settings';
import { logAbandonedApprovals } from './abandoned-approvals';
import { type Admit, admission } from './admission';
import { Askers } from './askers';
import type { HubContext } from './context';
import { Dialogs } from './dialogs';
import { EditorWindows } from './editor-windows';
import { FollowUps } from './follow-ups';
import { Grants } from './grants';
import { Prompts } from './prompts';
import { type ClosedEntry, isUnansweredFollowUp, RequestBook } from './request-book';
import { Seats } from './seats';
import { SessionList } from './session-list';
import type { Snapshot } from './snapshot';
import type { Log, OpenShelf } from './store';
import { Watchers } from './watchers';

export interface HubParts extends HubContext {
  admit: Admit;
  askers: Askers;
  dialogs: Dialogs;
  followUps: FollowUps;
  prompts: Prompts;
  grants: Grants;
  watchers: Watchers;
  dispatcher: Dispatcher;
  page: DeskPage;
  phone: Phone;
  reports: Reports;
  snooze: Snooze;
  workplace: Workplace;
  /** Whether there is a request, a held ping, a snooze or a live session. */
  isBusy(): boolean;
}

/** Registers a part to be disposed when the hub stops, last first. */
export type Own = <T extends { dispose(): void }>(part: T) => T;

const RECENT_SHOWN = 20;

/** Builds the hub from its saved state and wires its parts together. */
export function buildParts(
  machine: Machine,
  clock: Clock,
  openShelf: OpenShelf,
  log: Log,
  own: Own,
  onChange: () => void,
): HubParts {
  const paths = pathsOf(machine);
  const watchers = own(new Watchers(() => snapshotOf(parts)));
  const changed = (): void => {
    watchers.refresh();
    onChange();
  };
  const settings = own(new LiveSettings(paths));
  const requests = own(new RequestBook(openShelf, clock, () => randomBytes(16).toString('base64url')));
  const sessions = own(new SessionList(openShelf, clock, shortHost(machine.host)));
  const askers = own(new Askers(requests, clock));
  const grants = new Grants(openShelf, requests, sessions);
  const windows = new EditorWindows((peer, notice) => {
    watchers.flush();
    peer.notify(notice);
  });
  for (const event of [requests.opened, requests.closed, requests.revised, sessions.changed, grants.changed])
    event.add(changed);

  const context: HubContext = { machine, paths, clock, log, openShelf, settings, requests, sessions, windows, changed };
  const snooze = own(new Snooze(context));
  const phone = own(new Phone(context));
  const page = own(new DeskPage(context, readPageFile));
  const workplace = new Workplace(machine, clock);
  const dispatcher = own(new Dispatcher({ ...context, page }, phone, workplace, snooze));
  const reports = own(new Reports(sessions, (...report) => dispatcher.report(...report)));
  logAbandonedApprovals(context);
  const admit = admission(context, askers, grants);
  const dialogs = own(new Dialogs(context));
  const prompts = own(new Prompts(context, own(new Seats(context, dialogs, admit)), dispatcher));
  const followUps = own(new FollowUps(context, askers));
  const isBusy = (): boolean =>
    requests.listOpen().length > 0 ||
    sessions.list().length > 0 ||
    dispatcher.holdsPings() ||
    snooze.until !== undefined;
  const parts: HubParts = {
    ...context,
    admit,
    askers,
    dialogs,
    followUps,
    prompts,
    grants,
    watchers,
    dispatcher,
    page,
    phone,
    reports,
    snooze,
    workplace,
    isBusy,
  };
  return parts;
}

function snapshotOf({ requests, sessions, grants, phone, snooze }: HubParts): Snapshot {
  const open = requests.listWaiting().map(({ request }) => request);
  return {
    open,
    followUps: requests
      .listOpen()
      .map(({ request }) => request)
      .filter(isFollowUp),
    recent: requests
      .listClosed()
      .filter((entry) => !isUnansweredFollowUp(entry))
      .slice(0, RECENT_SHOWN)
      .map(withoutTicket),
    sessions: withWaiting(sessions.list(), open),
    grants: grants.list(),
    snoozedUntil: snooze.until,
    phone: phone.status(),
  };
}

/** One object for each entry, because watchers are sent only what they have not seen. */
const publicParts = new WeakMap<ClosedEntry, ClosedRequest>();

function withoutTicket(entry: ClosedEntry): ClosedRequest {
  const part = publicParts.get(entry) ?? { request: entry.request, outcome: entry.outcome, closedAt: entry.closedAt };
  publicParts.set(entry, part);
  return part;
}
