import * as vscode from 'vscode';
import { VERSION } from '../core/version';
import { readsOnlyMcpFiles } from './forks';
import type { Services } from './services';

/** Offers the bundled server to the editor's own chat, with no set-up and no file changed. */
export function provideMcpServer({ context, log }: Services): vscode.Disposable {
  if (readsOnlyMcpFiles(vscode.env)) {
    log.info(`${vscode.env.appName} takes MCP servers from its config file. "TaskBell: Set Up" adds ours there.`);
    return vscode.Disposable.from();
  }
  const args = [context.asAbsolutePath('dist/mcp.cjs')];
  return vscode.lm.registerMcpServerDefinitionProvider('taskbell', {
    provideMcpServerDefinitions: () => [
      // On the desktop this program is the editor itself, which acts as Node when it is told to.
      new vscode.McpStdioServerDefinition('taskbell', process.execPath, args, { ELECTRON_RUN_AS_NODE: '1' }, VERSION),
    ],
  });
}
