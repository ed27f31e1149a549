import type * as vscode from 'vscode';
import type { HubLink } from './hub-link';
import type { InboxViews } from './inbox-views';
import type { PairingPanel } from './pairing-panel';

/** What a command has to work with. */
export interface Services {
  context: vscode.ExtensionContext;
  link: HubLink;
  inbox: InboxViews;
  pairing: PairingPanel;
  log: vscode.LogOutputChannel;
  doctorOutput: vscode.OutputChannel;
}
