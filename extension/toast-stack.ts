import * as vscode from 'vscode';
import type { WindowNotice } from '../core/hub/protocol';
import type { Request } from '../core/requests/request';
import { describeRefusal } from '../core/requests/wording';
import { sessionKey } from '../core/sessions/transitions';
import { headline } from '../core/text';
import type { Services } from './services';
import { type OwnWords, requestToast } from './toast-text';
import { say } from './toasts';

/** A toast can slide in under the pointer, and its buttons cannot be disabled. */
const GUARD_MS = 600;
/** The editor hides a toast after 10 or 12 seconds, and does not say so. */
const ON_SCREEN_MS = 15_000;

/** The hub's toasts in this window. When one goes, the next drops into its place, so only one at a time has answers. */
export class ToastStack {
  private answering: { shownAt: number } | undefined;
  private shiftedAt = 0;
  /** Each new hub announces the requests that it resumes. */
  private toasted = new Set<string>();

  constructor(private readonly services: Services) {}

  async showRequest(request: Request, words: OwnWords): Promise<void> {
    const { link, inbox } = this.services;
    if (this.toasted.has(request.id)) return;
    this.toasted = new Set(
      link.snapshot.open.map(({ id }) => id).filter((id) => id === request.id || this.toasted.has(id)),
    );
    const toast = { shownAt: Date.now() };
    const isAlone = !this.answering || toast.shownAt - this.answering.shownAt > ON_SCREEN_MS;
    const { message, buttons } = requestToast(request, words, isAlone);
    if (buttons.some(({ answer }) => answer)) this.answering = toast;
    const show =
      request.body.kind === 'approval' ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
    const pressed = await show(message, ...buttons);
    const isGuarded = Date.now() - Math.max(toast.shownAt, this.shiftedAt) < GUARD_MS;
    this.shiftedAt = Date.now();
    if (this.answering === toast) this.answering = undefined;
    if (!pressed) return;
    const { id } = request;
    if (!pressed.answer || isGuarded) return inbox.reveal(id);
    const receipt = await link.call('answer', { id, answer: pressed.answer, surface: 'editor' });
    if (receipt.result !== 'accepted') await say(describeRefusal(receipt), { level: 'warning' });
  }

  async showPing({ ping, title, body }: Extract<WindowNotice, { type: 'toast-ping' }>): Promise<void> {
    const key = sessionKey(ping.origin);
    const buttons = this.services.link.snapshot.sessions.some((session) => session.key === key) ? ['Show'] : [];
    const message = [headline(title, 120), headline(body, 300)].filter(Boolean).join(': ');
    const pressed = await say(message, { level: ping.event === 'error' ? 'warning' : 'info', buttons });
    this.shiftedAt = Date.now();
    if (pressed) await vscode.commands.executeCommand('taskbell.revealSession', key);
  }
}
