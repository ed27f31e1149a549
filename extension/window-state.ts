import * as vscode from 'vscode';
import type { Services } from './services';

/** Tells the hub where the user is and which terminals this window holds, on each change and to each new hub. */
export function reportWindow({ link, context }: Services): vscode.Disposable {
  const { window, workspace, env } = vscode;
  const pids = new WeakMap<vscode.Terminal, number>();
  const report = (): void =>
    link.tell('window', {
      focused: window.state.focused,
      active: window.state.active,
      remote: env.remoteName !== undefined,
      folders: (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath),
      terminalPids: window.terminals.flatMap((terminal) => pids.get(terminal) ?? []),
      activeTerminalPid: window.activeTerminal && pids.get(window.activeTerminal),
      inboxUri: `${env.uriScheme}://${context.extension.id}/inbox`,
    });
  const learnPid = async (terminal: vscode.Terminal): Promise<void> => {
    const pid = await terminal.processId;
    // Terminals that run no process of this machine have none, or -1.
    if (pid === undefined || pid <= 0) return;
    pids.set(terminal, pid);
    report();
  };
  for (const terminal of window.terminals) void learnPid(terminal);
  return vscode.Disposable.from(
    { dispose: link.connected.add(report) },
    window.onDidChangeWindowState(report),
    window.onDidOpenTerminal(learnPid),
    window.onDidCloseTerminal(report),
    window.onDidChangeActiveTerminal(report),
    workspace.onDidChangeWorkspaceFolders(report),
  );
}
