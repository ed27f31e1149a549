import * as vscode from 'vscode';
import { pingContent } from '../core/requests/ping-content';
import type { HubLink } from './hub-link';
import { editorSource } from './source';

/** 128 and SIGINT: the user pressed Ctrl+C, so they know. */
const INTERRUPTED = 130;
/** Far past what a surface shows, so that a secret is still whole when it is masked. */
const KEPT_COMMAND = 4000;

/** With TERMINAL_PINGS on, a command that ran long in one of this window's terminals pings when it ends. */
export function pingLongCommands(link: HubLink): vscode.Disposable {
  const startedAt = new WeakMap<vscode.TerminalShellExecution, number>();
  return vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution(({ execution }) => startedAt.set(execution, Date.now())),
    vscode.window.onDidEndTerminalShellExecution(async ({ execution, exitCode, terminal }) => {
      const tookMs = Date.now() - (startedAt.get(execution) ?? Date.now());
      if (exitCode === undefined || exitCode === INTERRUPTED) return;
      const { readSettings } = await import('../core/settings/settings');
      const settings = readSettings(link.paths.config);
      if (!settings.get('TERMINAL_PINGS') || tookMs < settings.get('TERMINAL_PING_AFTER') * 1000) return;
      const command = execution.commandLine.value.slice(0, KEPT_COMMAND) || 'A command';
      const content =
        exitCode === 0
          ? pingContent('done', `Finished: ${command}`)
          : pingContent('error', `Failed with exit code ${exitCode}: ${command}`);
      const place = { cwd: execution.cwd?.fsPath, pid: await terminal.processId };
      link.tell('ping', { ...content, tookMs, source: editorSource(link.machine, 'Terminal', place), overrides: {} });
    }),
  );
}
