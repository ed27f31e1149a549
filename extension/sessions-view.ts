import * as vscode from 'vscode';
import type { Grant } from '../core/hub/snapshot';
import { describeSession } from '../core/requests/wording';
import type { Session } from '../core/sessions/session';
import { sessionKey } from '../core/sessions/transitions';
import { describeDuration, headline, visibleCommand } from '../core/text';
import type { HubLink } from './hub-link';
import { followUpOf } from './row-actions';

type Row = Session | Grant;

/** In the order of the list: what needs the user comes first. */
const LOOKS: Record<Session['state'], { rank: number; icon: string; color: string }> = {
  waiting: { rank: 0, icon: 'bell-dot', color: 'editorWarning.foreground' },
  failed: { rank: 1, icon: 'error', color: 'errorForeground' },
  done: { rank: 2, icon: 'pass', color: 'charts.green' },
  working: { rank: 3, icon: 'play-circle', color: 'editorInfo.foreground' },
};

const MINUTE_MS = 60_000;

/** Every agent on this machine, each with the commands that "This session" has approved for it. */
export class SessionsView implements vscode.TreeDataProvider<Row> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly tree: vscode.TreeView<Row>;
  private readonly registrations: vscode.Disposable;
  private drawn = '[]';
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly link: HubLink) {
    this.tree = vscode.window.createTreeView('taskbell.sessions', { treeDataProvider: this });
    this.registrations = vscode.Disposable.from(
      { dispose: link.changed.add(() => this.refresh()) },
      this.tree.onDidChangeVisibility(() => this.refresh()),
      this.tree,
      this.changed,
    );
  }

  getChildren(row?: Row): Row[] {
    const { sessions, grants } = this.link.snapshot;
    if (!row) return sessions.toSorted((a, b) => LOOKS[a.state].rank - LOOKS[b.state].rank || a.since - b.since);
    return 'key' in row ? grants.filter(({ origin }) => sessionKey(origin) === row.key) : [];
  }

  getTreeItem(row: Row): vscode.TreeItem {
    if (!('key' in row)) return grantItem(row);
    const item = sessionItem(row, this.getChildren(row).length > 0);
    item.contextValue = followUpOf(this.link.snapshot, row.key) && 'finished';
    return item;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.registrations.dispose();
  }

  /** The ages are redrawn only while someone can see them. */
  private refresh(): void {
    clearTimeout(this.timer);
    // The editor drops a click that comes during a redraw, so there is none unless a row has changed.
    const rows = this.getChildren().flatMap((row) => [row, ...this.getChildren(row)]);
    const drawn = JSON.stringify(rows.map((row) => this.getTreeItem(row)));
    if (drawn !== this.drawn) this.changed.fire();
    this.drawn = drawn;
    if (this.tree.visible && this.link.snapshot.sessions.length > 0) {
      this.timer = setTimeout(() => this.refresh(), MINUTE_MS);
    }
  }
}

function sessionItem({ key, origin, state, since, message }: Session, hasGrants: boolean): vscode.TreeItem {
  const status = describeState(state, Date.now() - since);
  const { Expanded, None } = vscode.TreeItemCollapsibleState;
  const about = [origin.agentName, origin.branch, origin.sessionTitle].filter(Boolean).join(' · ');
  return {
    // The editor remembers by id whether a row is open, and a first grant should be seen.
    id: `${key}:${hasGrants}`,
    label: headline(origin.project, 60),
    description: headline(`${status} · ${about}`, 160),
    tooltip: [describeSession(origin), visibleCommand(origin.cwd), status, headline(message ?? '', 300)]
      .join('\n')
      .trim(),
    accessibilityInformation: { label: `${describeSession(origin)}, ${status}` },
    iconPath: new vscode.ThemeIcon(LOOKS[state].icon, new vscode.ThemeColor(LOOKS[state].color)),
    collapsibleState: hasGrants ? Expanded : None,
    command: { command: 'taskbell.revealSession', title: 'Reveal Session', arguments: [key] },
  };
}

/** In whole minutes, since that is how often the list is redrawn. */
function describeState(state: Session['state'], ageMs: number): string {
  const age = ageMs < MINUTE_MS ? '<1 min' : describeDuration(ageMs);
  return state === 'done' || state === 'failed' ? `${state} ${age} ago` : `${state} ${age}`;
}

function grantItem({ id, command, origin }: Grant): vscode.TreeItem {
  return {
    id,
    label: headline(command, 120),
    description: 'approved for this session',
    tooltip: `Runs without asking, in ${visibleCommand(origin.cwd)}:\n${visibleCommand(command)}`,
    iconPath: new vscode.ThemeIcon('unlock'),
    contextValue: 'grant',
  };
}
