import * as vscode from 'vscode';
import type { WindowNotice } from '../core/hub/protocol';
import { describeOrigin } from '../core/requests/wording';
import { reportingFailure } from './failures';
import { raiseWindow, showTerminal } from './reveal';
import type { Services } from './services';
import { ToastStack } from './toast-stack';
import { say } from './toasts';

/** Does what the hub, or a click on a desktop banner, asks of this window. */
export function obeyNotices(services: Services): vscode.Disposable {
  const { link, inbox, log } = services;
  const toasts = new ToastStack(services);
  return vscode.Disposable.from(
    { dispose: link.noticed.add((notice) => void reportingFailure(log, () => obey(services, toasts, notice))) },
    vscode.window.registerUriHandler({ handleUri: () => inbox.reveal() }),
  );
}

async function obey({ link, inbox, log }: Services, toasts: ToastStack, notice: WindowNotice): Promise<void> {
  switch (notice.type) {
    case 'toast-request': {
      const request = link.snapshot.open.find(({ id }) => id === notice.id);
      if (!request) return;
      if (inbox.isVisible) return log.info(`No toast for request ${request.id}: the inbox is on screen.`);
      return toasts.showRequest(request, notice);
    }
    case 'toast-ping':
      return toasts.showPing(notice);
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
