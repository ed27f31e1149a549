import { join } from 'node:path';
import type { Sandbox } from '../rig/sandbox';
import { packVsix } from '../rig/vsix';

/** The editor starts a provided server only for a chat, and soon after activation it ignores the request. */
const MAIN = `const vscode = require('vscode');
exports.activate = () => vscode.commands.registerCommand('chat-stand-in.ask', async () => {
  const findTool = () => vscode.lm.tools.find(({ name }) => /^mcp_taskbell.*_ask$/.test(name));
  while (!findTool()) {
    await vscode.commands.executeCommand('workbench.mcp.startServer', 'taskbell.taskbell/taskbell', { waitForLiveTools: true });
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
  const input = { questions: [{ question: 'Tabs or spaces?', options: ['Tabs', 'Spaces'] }] };
  const { content } = await vscode.lm.invokeTool(findTool().name, { input, toolInvocationToken: undefined });
  require('fs').writeFileSync(require('os').homedir() + '/chat-result', content.map(({ value }) => value).join(''));
});`;

/**
 * An extension that calls `ask` through the editor, as its chat does, and writes the result to ~/chat-result. It runs
 * in an ordinary window, because the editor shows no confirmation dialog to a suite in the extension host.
 */
export function packChatStandIn(sandbox: Sandbox): Promise<string> {
  const folder = join(sandbox.root, 'chat-stand-in');
  sandbox.write(join(folder, 'main.js'), MAIN);
  sandbox.write(join(folder, 'package.json'), {
    name: 'chat-stand-in',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.101.0' },
    main: 'main.js',
    activationEvents: [],
    contributes: { commands: [{ command: 'chat-stand-in.ask', title: 'Stand-in Chat: Ask' }] },
  });
  return packVsix(sandbox, folder, 'chat-stand-in');
}
