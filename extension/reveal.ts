import * as vscode from 'vscode';

const FOCUS_WINDOW = 'workbench.action.focusWindow';

/** No API raises a window. Before Code 1.128 there is no command either, but opening an open folder raises its window. */
export async function raiseWindow(): Promise<void> {
  if (vscode.window.state.focused) return;
  if ((await vscode.commands.getCommands(true)).includes(FOCUS_WINDOW))
    return vscode.commands.executeCommand(FOCUS_WINDOW);
  const place = vscode.workspace.workspaceFile ?? vscode.workspace.workspaceFolders?.[0]?.uri;
  if (!place || place.scheme === 'untitled' || vscode.env.uiKind !== vscode.UIKind.Desktop) return;
  await vscode.commands.executeCommand('vscode.openFolder', place, { forceNewWindow: true });
}

export function showTerminal(pid: number): void {
  // Not awaited in turn: an extension's own terminal may never have a process.
  for (const terminal of vscode.window.terminals) {
    void terminal.processId.then((candidate) => candidate === pid && terminal.show());
  }
}
