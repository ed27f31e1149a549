import * as vscode from 'vscode';
import { isOnAnotherMachine } from './forks';
import type { Services } from './services';

/** Tells the hub where the user is and which terminals this window holds, on each change and to each new hub. */
export function reportWindow({ link, context }: Services): vscode.Disposable {
  const { window, workspace, env } = vscode;
  const pids = new WeakMap<vscode.Terminal, number>();
  const activePid = (): number | undefined => window.activeTerminal && pids.get(window.activeTerminal);
  // A terminal stays the active one while it is hidden, and no event tells that it has the focus. So work in a file
  // counts as having left it, until there is a sign of its use. A wrong guess then costs a toast, not a ping.
  let inFileAt: number | undefined;
  const report = (): void =>
    link.tell('window', {
      focused: window.state.focused,
      active: window.state.active,
      remote: isOnAnotherMachine(env.remoteName),
      folders: (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath),
      terminalPids: window.terminals.flatMap((terminal) => pids.get(terminal) ?? []),
      activeTerminalPid: inFileAt === undefined ? activePid() : undefined,
      inboxUri: `${env.uriScheme}://${context.extension.id}/inbox`,
    });
  const turnToFile = (): void => {
    const wasAtTerminal = inFileAt === undefined;
    inFileAt = Date.now();
    if (wasAtTerminal) report();
  };
  const turnToTerminal = (): void => {
    inFileAt = undefined;
    report();
  };
  const isPromptedSince = (time: number, pid: number): boolean =>
    link.snapshot.sessions.some(
      ({ origin, turnStartedAt = 0 }) => turnStartedAt > time && origin.terminal?.pids.includes(pid),
    );
  const noticePrompt = (): void => {
    if (inFileAt !== undefined && isPromptedSince(inFileAt, activePid() ?? 0)) turnToTerminal();
  };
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
    window.onDidChangeActiveTerminal(turnToTerminal),
    window.onDidStartTerminalShellExecution(({ terminal }) => terminal === window.activeTerminal && turnToTerminal()),
    { dispose: link.changed.add(noticePrompt) },
    window.onDidChangeActiveTextEditor((editor) => editor && turnToFile()),
    // A cursor that an agent's edit has moved gives no kind.
    window.onDidChangeTextEditorSelection(({ kind }) => kind && turnToFile()),
    workspace.onDidChangeWorkspaceFolders(report),
  );
}
