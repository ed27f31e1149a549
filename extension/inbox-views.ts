import * as vscode from 'vscode';
import type { HubLink } from './hub-link';
import { InboxFrame } from './inbox-frame';

const VIEW = 'taskbell.inbox';
const PANEL = 'taskbell.inboxPanel';

interface Shown<Holder> {
  holder: Holder;
  frame: InboxFrame;
}

/** The inbox's two places: the sidebar, with its badge, and an editor tab. */
export class InboxViews {
  private view: Shown<vscode.WebviewView> | undefined;
  private panel: Shown<vscode.WebviewPanel> | undefined;
  private wanted: string | undefined;
  private readonly registrations: vscode.Disposable;

  /** A webview view has no badge until it is first opened. Until then `neighbour`, in the same sidebar, wears it. */
  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly link: HubLink,
    private readonly neighbour: { badge?: vscode.ViewBadge },
  ) {
    this.registrations = vscode.Disposable.from(
      vscode.window.registerWebviewViewProvider(VIEW, { resolveWebviewView: (view) => this.adoptView(view) }),
      vscode.window.registerWebviewPanelSerializer(PANEL, {
        deserializeWebviewPanel: async (panel) => this.adoptPanel(panel),
      }),
      { dispose: link.changed.add(() => this.paintBadge()) },
    );
  }

  get isVisible(): boolean {
    return Boolean(this.view?.frame.isVisible || this.panel?.frame.isVisible);
  }

  /** Shows the inbox, with the focus on a request if one is named. A tab that is on screen serves. */
  async reveal(id?: string): Promise<void> {
    if (this.panel?.frame.isVisible) {
      this.panel.holder.reveal();
      return this.panel.frame.focus(id);
    }
    this.wanted = this.view ? undefined : id;
    const { view } = this;
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    view?.frame.focus(id);
  }

  openPanel(): void {
    if (this.panel) this.panel.holder.reveal();
    else this.adoptPanel(vscode.window.createWebviewPanel(PANEL, 'Inbox', vscode.ViewColumn.Active));
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private adoptView(holder: vscode.WebviewView): void {
    this.view = { holder, frame: new InboxFrame(holder, this.link, this.extensionUri) };
    this.view.frame.focus(this.wanted);
    this.wanted = undefined;
    holder.onDidDispose(() => {
      this.view = undefined;
      this.paintBadge();
    });
    this.paintBadge();
  }

  private adoptPanel(holder: vscode.WebviewPanel): void {
    this.panel?.holder.dispose();
    holder.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    this.panel = { holder, frame: new InboxFrame(holder, this.link, this.extensionUri) };
    holder.onDidDispose(() => {
      this.panel = undefined;
    });
    this.paintBadge();
  }

  private paintBadge(): void {
    const count = this.link.snapshot.open.length;
    // Undefined leaves a webview view's old badge in place; zero hides it.
    const badge = (value: number): vscode.ViewBadge => ({ value, tooltip: value ? `${value} waiting for you` : '' });
    this.neighbour.badge = this.view || count === 0 ? undefined : badge(count);
    if (this.view) this.view.holder.badge = badge(count);
    if (this.panel) this.panel.holder.title = count ? `Inbox (${count})` : 'Inbox';
  }
}
