import * as vscode from 'vscode';
import { pageHtml } from './webview-page';

const TITLE = 'Pair Phone';

/** The tab with the QR code. There is one at most, so that no old topic stays on screen. It runs no script. */
export class PairingPanel {
  private panel: vscode.WebviewPanel | undefined;

  constructor(private readonly extensionUri: vscode.Uri) {}

  show(body: string): void {
    this.dispose();
    const dist = vscode.Uri.joinPath(this.extensionUri, 'dist');
    this.panel = vscode.window.createWebviewPanel('taskbell.pairing', TITLE, vscode.ViewColumn.Active, {
      enableCommandUris: ['taskbell.copyTopic', 'taskbell.askTestQuestion'],
      localResourceRoots: [dist],
    });
    this.panel.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    const { webview } = this.panel;
    webview.html = pageHtml(webview, { title: TITLE, style: vscode.Uri.joinPath(dist, 'pairing.css'), body });
  }

  dispose(): void {
    this.panel?.dispose();
    this.panel = undefined;
  }
}
