import * as vscode from 'vscode';
import type { Request } from '../core/requests/request';
import { describeRefusal } from '../core/requests/wording';
import type { Services } from './services';
import { inert, requestToast } from './toast-text';

/** A toast can slide in under the pointer, and its buttons cannot be disabled. */
const GUARD_MS = 600;

export async function toastRequest({ link, inbox }: Services, request: Request, title?: string): Promise<void> {
  const { message, buttons } = requestToast(request, title);
  const show =
    request.body.kind === 'approval' ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const shownAt = Date.now();
  const pressed = await show(message, ...buttons);
  if (!pressed) return;
  const { id } = request;
  if (!pressed.answer || Date.now() - shownAt < GUARD_MS) return inbox.reveal(id);
  const receipt = await link.call('answer', { id, answer: pressed.answer, surface: 'editor' });
  if (receipt.result !== 'accepted') await say(describeRefusal(receipt), { level: 'warning' });
}

interface Saying<Button> {
  level?: 'info' | 'warning' | 'error';
  buttons?: Button[];
}

/** Every other message goes through here, since paths, errors and pings can all hold an agent's text. */
export async function say<Button extends string>(
  message: string,
  { level = 'info', buttons = [] }: Saying<Button> = {},
): Promise<Button | undefined> {
  const { showInformationMessage: info, showWarningMessage: warning, showErrorMessage: error } = vscode.window;
  return { info, warning, error }[level](inert(message), ...buttons);
}
