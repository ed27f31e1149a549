import * as vscode from 'vscode';
import { keyNamed } from '../../core/settings/settings';

/** Asks for a setting's text, which must be valid or empty. */
export async function askSetting(name: string, options: vscode.InputBoxOptions): Promise<string | undefined> {
  const key = keyNamed(name);
  const validateInput = (text: string): string | undefined =>
    key && text.trim() && key.read(text.trim()) === undefined ? `This must be ${key.expected}.` : undefined;
  return (await vscode.window.showInputBox({ ...options, ignoreFocusOut: true, validateInput }))?.trim();
}

export async function confirm(question: string, lines: string[], button: string): Promise<boolean> {
  const detail = lines.join('\n');
  return (await vscode.window.showInformationMessage(question, { modal: true, detail }, button)) === button;
}
