import * as vscode from 'vscode';
import { checkBanners, showTrialBanner } from '../../core/desktop/check';
import type { Machine } from '../../core/machine';
import { say } from '../toasts';

/** A notifier can succeed and show nothing, so a person has to see one banner. With no desktop it says nothing. */
export async function tryBanner(machine: Machine): Promise<void> {
  const check = checkBanners(machine);
  if (check.state === 'missing') return warn(`No desktop banners: ${check.detail}. ${check.cure}`);
  if (check.state === 'limited') void offerNotifier(check.cure, check.install);
  const trial = await showTrialBanner(machine);
  if (!trial) return;
  if (trial.delivery.result === 'failed') return warn(`The test banner failed: ${trial.delivery.detail}`);
  const seen = await say('Did a TaskBell banner just appear on your desktop?', { buttons: ['Yes', 'No'] });
  if (seen === 'No') warn(trial.ifUnseen);
}

async function offerNotifier(cure: string, install: string | undefined): Promise<void> {
  if (!install || !(await say(cure, { buttons: ['Run It'] }))) return;
  const terminal = vscode.window.createTerminal('TaskBell');
  terminal.show();
  terminal.sendText(install);
}

/** A message with no button is folded to its first line. */
function warn(message: string): void {
  void say(message, { level: 'warning', buttons: ['OK'] });
}
