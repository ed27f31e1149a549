// Banners as `doctor` and set-up see them.
import type { Machine } from '../machine';
import { newId } from '../requests/ids';
import type { Delivery } from '../requests/ping';
import { describeTerminal } from '../sessions/terminal';
import { type Desktop, desktopOf } from './desktop';
import { trustedFolders } from './folders';
import { INSTALL_NOTIFY_SEND } from './linux-banner';
import { INSTALL_TERMINAL_NOTIFIER } from './macos-banner';
import { NO_DESKTOP, showBanner } from './notifier';
import { POWERSHELL } from './powershell';
import { FIND_POWERSHELL } from './windows-banner';

export type BannerCheck =
  | { state: 'ready' | 'no-desktop'; detail: string }
  /** `limited` banners show, but a better notifier can be had. `install` is a command that set-up may offer to run. */
  | { state: 'limited' | 'missing'; detail: string; cure: string; install?: string };

const WHY_UNSEEN: Record<Desktop['system'], string> = {
  linux: 'Turn off Do Not Disturb, and check that a notification daemon such as dunst or mako is running.',
  macos:
    'In System Settings > Notifications, allow terminal-notifier (or Script Editor), also while mirroring or sharing the display, and turn off Focus. On a managed Mac, ask your administrator.',
  windows: 'In Settings > System > Notifications, allow Windows PowerShell and turn off Do Not Disturb (Focus Assist).',
};

/** Looks where the hub would look for an agent's banner, which is not this command's PATH. It shows nothing. */
export function checkBanners(machine: Machine, folders: string[] = trustedFolders(machine)): BannerCheck {
  const desktop = desktopOf(machine, describeTerminal(machine), folders);
  if (!desktop) return { state: 'no-desktop', detail: NO_DESKTOP };
  const notifier = { linux: 'notify-send', macos: 'terminal-notifier', windows: POWERSHELL }[desktop.system];
  const path = desktop.programs.find(notifier);
  if (path) return { state: 'ready', detail: path };
  const detail = `${notifier} is not installed`;
  if (desktop.system !== 'macos') {
    return { state: 'missing', detail, cure: desktop.system === 'linux' ? INSTALL_NOTIFY_SEND : FIND_POWERSHELL };
  }
  const cure = `For banners that can be clicked and withdrawn, run: ${INSTALL_TERMINAL_NOTIFIER}`;
  return { state: 'limited', detail, cure, install: INSTALL_TERMINAL_NOTIFIER };
}

/** A notifier can succeed and show nothing, so set-up asks the user, and gives `ifUnseen` on a no. */
export async function showTrialBanner(machine: Machine): Promise<{ delivery: Delivery; ifUnseen: string } | undefined> {
  const desktop = desktopOf(machine, describeTerminal(machine), trustedFolders(machine));
  if (!desktop) return undefined;
  const words = { title: 'TaskBell', body: 'This is how you hear that an agent is done or needs you.' };
  const { delivery } = showBanner(desktop, { ...words, id: newId(), sound: false, lasting: false, buttons: [] });
  return { delivery: await delivery, ifUnseen: WHY_UNSEEN[desktop.system] };
}
