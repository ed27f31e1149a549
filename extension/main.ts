import * as vscode from 'vscode';
import { thisMachine } from '../core/machine';
import { registerCommands } from './commands';
import { HubLink } from './hub-link';
import { InboxViews } from './inbox-views';
import { provideMcpServer } from './mcp-provider';
import { obeyNotices } from './notices';
import { PairingPanel } from './pairing-panel';
import { refreshInstalledRuntime } from './runtime';
import { SessionsView } from './sessions-view';
import { showStatus } from './status-bar';
import { pingLongCommands } from './terminal-pings';
import { reportWindow } from './window-state';

/** The hub's and the installer's code is loaded later, by whatever needs it first. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('TaskBell', { log: true });
  const machine = thisMachine();
  const link = new HubLink(
    machine,
    async () => (await import('../core/hub/hub')).hostHub(machine, 'editor'),
    (line) => log.info(line),
  );
  const sessions = new SessionsView(link);
  const inbox = new InboxViews(context.extensionUri, link, sessions.tree);
  const pairing = new PairingPanel(context.extensionUri);
  const doctorOutput = vscode.window.createOutputChannel('TaskBell Doctor');
  const services = { context, link, inbox, pairing, log, doctorOutput };
  // The link comes first, so that its hub has stopped before the rest goes.
  context.subscriptions.push(
    link,
    sessions,
    inbox,
    pairing,
    showStatus(link),
    registerCommands(services),
    obeyNotices(services),
    reportWindow(services),
    pingLongCommands(link),
    provideMcpServer(services),
    doctorOutput,
    log,
  );
  setImmediate(() => {
    link.start();
    void refreshInstalledRuntime(services);
  });
}
