import type { Banner, ShownBanner } from './banner';
import type { Desktop } from './desktop';
import { showLinuxBanner } from './linux-banner';
import { showMacosBanner } from './macos-banner';
import { showWindowsBanner } from './windows-banner';

export const NO_DESKTOP = 'there is no desktop here (on Linux, banners need a graphical session and notify-send)';

export function showBanner({ system, programs }: Desktop, banner: Banner): ShownBanner {
  return { linux: showLinuxBanner, macos: showMacosBanner, windows: showWindowsBanner }[system](programs, banner);
}
