import * as vscode from 'vscode';
import { isOnAnotherMachine } from './forks';
import type { Services } from './services';

/** The editor tells of a command's start about half a second late, when the user may have gone back to a file. */
const COMMAND_LAG_MS = 2000;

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
  const noticeCommand = ({ terminal }: vscode.TerminalShellExecutionStartEvent): void => {
    const mayBeStale = inFileAt !== undefined && Date.now() - inFileAt < COMMAND_LAG_MS;
    if (terminal === window.activeTerminal && !mayBeStale) turnToTerminal();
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
    window.onDidStartTerminalShellExecution(noticeCommand),
    { dispose: link.changed.add(noticePrompt) },
    window.onDidChangeActiveTextEditor((editor) => editor && turnToFile()),
    // A cursor that an agent's edit has moved gives no kind.
    window.onDidChangeTextEditorSelection(({ kind }) => kind && turnToFile()),
    workspace.onDidChangeWorkspaceFolders(report),
  );
}
