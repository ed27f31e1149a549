import * as vscode from 'vscode';
import { reportingFailure } from './failures';
import type * as flows from './flows/all';
import { answerNext, replyToSession, revealSession, revokeGrant } from './row-actions';
import type { Services } from './services';

/** Any extension, link or key binding can run a command, so its argument is outside data. */
type Command = (services: Services, argument: unknown) => unknown;

/** The flows bring the installer with them, so they are a bundle of their own, loaded when the first one runs. */
function flow(name: keyof typeof flows): Command {
  return async (services) => (await import('./flows/all'))[name](services);
}

/** By id, after `taskbell.`. */
const COMMANDS: Record<string, Command> = {
  openInbox: ({ inbox }) => inbox.reveal(),
  openInboxPanel: ({ inbox }) => inbox.openPanel(),
  answerNext,
  replyToSession,
  revealSession,
  revokeGrant,
  setUp: flow('setUp'),
  toggleApprovals: flow('toggleApprovals'),
  removeFromAgents: flow('removeFromAgents'),
  pairPhone: flow('pairPhone'),
  rotateTopic: flow('rotateTopic'),
  copyTopic: flow('copyTopic'),
  sendTestNotification: flow('sendTestNotification'),
  askTestQuestion: flow('askTestQuestion'),
  snooze: flow('snooze'),
  runDoctor: flow('runDoctor'),
  showLog: flow('showLog'),
  openSettings: flow('openSettings'),
};

export function registerCommands(services: Services): vscode.Disposable {
  return vscode.Disposable.from(
    ...Object.entries(COMMANDS).map(([id, command]) =>
      vscode.commands.registerCommand(`taskbell.${id}`, (argument: unknown) =>
        reportingFailure(services.log, () => command(services, argument)),
      ),
    ),
  );
}
