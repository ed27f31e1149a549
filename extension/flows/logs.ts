import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { Services } from '../services';
import { say } from '../toasts';
import { choose } from '../choices';

export async function showLog({ link: { paths }, log }: Services): Promise<void> {
  const file = await choose<string | null>('TaskBell: Show Log', 'Which log?', [
    { value: paths.approvalsLog, label: 'Approvals', description: 'each risky command, and who decided what' },
    { value: paths.hookLog, label: 'Hooks', description: 'each call from an agent, and why it pinged or did not' },
    { value: paths.hubLog, label: 'Hub', description: 'pushes, banners and replies' },
    { value: null, label: 'This window', description: 'the extension itself' },
  ]);
  if (file === undefined) return;
  if (file === null) return log.show();
  if (!existsSync(file)) return void say('That log has no entries yet.');
  const document = await vscode.workspace.openTextDocument(file);
  const end = new vscode.Position(document.lineCount - 1, 0);
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(end, end) });
}
