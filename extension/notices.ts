import * as vscode from 'vscode';
import type { WindowNotice } from '../core/hub/protocol';
import { describeOrigin } from '../core/requests/wording';
import { sessionKey } from '../core/sessions/transitions';
import { headline } from '../core/text';
import { reportingFailure } from './failures';
import { raiseWindow, showTerminal } from './reveal';
import type { Services } from './services';
import { say, toastRequest } from './toasts';

/** Does what the hub, or a click on a desktop banner, asks of this window. */
export function obeyNotices(services: Services): vscode.Disposable {
  const { link, inbox, log } = services;
  return vscode.Disposable.from(
    { dispose: link.noticed.add((notice) => void reportingFailure(log, () => obey(services, notice))) },
    vscode.window.registerUriHandler({ handleUri: () => inbox.reveal() }),
  );
}

async function obey(services: Services, notice: WindowNotice): Promise<void> {
  const { link, inbox, log } = services;
  switch (notice.type) {
    case 'toast-request': {
      const request = link.snapshot.open.find(({ id }) => id === notice.id);
      if (!request) return;
      if (inbox.isVisible) return log.info(`No toast for request ${request.id}: the inbox is on screen.`);
      return toastRequest(services, request, notice.title);
    }
    case 'toast-ping': {
      const key = sessionKey(notice.ping.origin);
      const buttons = link.snapshot.sessions.some((session) => session.key === key) ? ['Show'] : [];
      const message = [headline(notice.title, 120), headline(notice.body, 300)].filter(Boolean).join(': ');
      const pressed = await say(message, { level: notice.ping.event === 'error' ? 'warning' : 'info', buttons });
      if (pressed) await vscode.commands.executeCommand('taskbell.revealSession', key);
      return;
    }
    case 'reveal-session':
      await raiseWindow();
      if (notice.terminalPid !== undefined) return showTerminal(notice.terminalPid);
      return void say(
        `${describeOrigin(notice.session.origin)} works in this folder, outside this window's terminals.`,
      );
    case 'reveal-inbox':
      await raiseWindow();
      return inbox.reveal();
  }
}
