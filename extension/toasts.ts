import * as vscode from 'vscode';
import { inert } from './toast-text';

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
