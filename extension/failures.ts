import type * as vscode from 'vscode';
import { messageOf } from '../core/errors';
import { say } from './toasts';

/** The editor would stay silent about a failure outside a command, and wraps one inside in words of its own. */
export async function reportingFailure(log: vscode.LogOutputChannel, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    log.error(error instanceof Error ? error : messageOf(error));
    void say(messageOf(error), { level: 'error' });
  }
}
