import * as vscode from 'vscode';
import { messageOf } from '../core/errors';
import type { Snapshot } from '../core/hub/snapshot';
import { packSnapshot } from '../core/hub/snapshot-updates';
import { FromView, type ToView } from '../core/inbox/messages';
import type { Receipt } from '../core/requests/outcome';
import type { HubLink } from './hub-link';
import { isSetUp } from './runtime';
import { pageHtml } from './webview-page';

/** One webview that shows the inbox, in the sidebar or as an editor. It lives as long as its holder. */
export class InboxFrame {
  /** What the page holds. Undefined while it is hidden or loading. */
  private page: { snapshot?: Snapshot } | undefined;
  private wanted: string | undefined;

  constructor(
    private readonly holder: vscode.WebviewView | vscode.WebviewPanel,
    private readonly link: HubLink,
    extensionUri: vscode.Uri,
  ) {
    const { webview } = holder;
    const dist = vscode.Uri.joinPath(extensionUri, 'dist');
    const onVisibility = (): void => {
      if (!holder.visible) this.page = undefined;
    };
    const listeners = vscode.Disposable.from(
      { dispose: link.changed.add(() => this.draw()) },
      webview.onDidReceiveMessage((message: unknown) => this.receive(FromView.safeParse(message).data)),
      'viewColumn' in holder ? holder.onDidChangeViewState(onVisibility) : holder.onDidChangeVisibility(onVisibility),
    );
    holder.onDidDispose(() => {
      this.page = undefined;
      listeners.dispose();
    });
    webview.options = { enableScripts: true, localResourceRoots: [dist] };
    webview.html = pageHtml(webview, {
      title: 'TaskBell inbox',
      style: vscode.Uri.joinPath(dist, 'inbox.css'),
      script: vscode.Uri.joinPath(dist, 'inbox.js'),
    });
  }

  get isVisible(): boolean {
    return this.holder.visible;
  }

  /** Now, or as soon as the page has loaded. */
  focus(id: string | undefined): void {
    this.wanted = id;
    this.draw();
  }

  private draw(): void {
    if (!this.page) return;
    const { snapshot, trouble, machine } = this.link;
    const update = packSnapshot(this.page.snapshot, snapshot);
    this.page.snapshot = snapshot;
    this.post({ type: 'state', update, trouble, isSetUp: isSetUp(machine), now: Date.now() });
    if (this.wanted) this.post({ type: 'focus', id: this.wanted });
    this.wanted = undefined;
  }

  private async receive(message: FromView | undefined): Promise<void> {
    switch (message?.type) {
      case 'ready':
        this.page = {};
        return this.draw();
      case 'answer': {
        const { id, answer } = message;
        const receipt = await this.link
          .call('answer', { id, answer, surface: 'editor' })
          .catch((error: unknown): Receipt => ({ result: 'refused', problem: messageOf(error) }));
        return this.post({ type: 'receipt', id, receipt });
      }
      case 'run':
        return vscode.commands.executeCommand(`taskbell.${message.command}`);
      case undefined:
        return;
    }
  }

  private post(message: ToView): void {
    if (this.page) void this.holder.webview.postMessage(message);
  }
}
