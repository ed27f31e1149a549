import * as vscode from 'vscode';
import type { HubLink } from './hub-link';
import { statusOf } from './status-text';

export function showStatus(link: HubLink): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left);
  item.name = 'TaskBell';
  item.command = 'taskbell.openInbox';
  const paint = (): void => {
    const { icon, text, label, tooltip, isWaiting } = statusOf(link.snapshot, link.trouble, Date.now());
    item.text = `$(${icon}) ${text}`;
    // A plain string, because Markdown would make links of an agent's text.
    item.tooltip = tooltip;
    item.accessibilityInformation = { label, role: 'button' };
    item.backgroundColor = isWaiting ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
  };
  paint();
  item.show();
  return vscode.Disposable.from({ dispose: link.changed.add(paint) }, item);
}
