import { type Banner, bannerDelivery, iconFile, linkOf, type ShownBanner } from './banner';
import type { Programs } from './programs';

export const INSTALL_TERMINAL_NOTIFIER = 'brew install terminal-notifier';
const ALLOW_IT = 'Allow its notifications in System Settings > Notifications.';

export function showMacosBanner(programs: Programs, banner: Banner): ShownBanner {
  const group = `taskbell-${banner.id}`;
  const first = linkOf(banner).then((link) =>
    programs.run('terminal-notifier', ['-group', group, ...notifierArguments(banner, link)]),
  );
  const delivery = first.then(async (ran) => {
    if (ran.ok) return bannerDelivery(ran, 'terminal-notifier', ALLOW_IT);
    const why = ran.missing ? `for banners that can be clicked, run: ${INSTALL_TERMINAL_NOTIFIER}` : ran.cause;
    return bannerDelivery(await programs.run('osascript', scriptArguments(banner)), `osascript (${why})`, ALLOW_IT);
  });
  return {
    delivery,
    withdraw: () => void first.then((ran) => (ran.ok ? programs.run('terminal-notifier', ['-remove', group]) : ran)),
  };
}

function notifierArguments({ title, body, sound, app }: Banner, link: string | undefined): string[] {
  const icon = iconFile();
  return [
    // Text that starts with a bracket, quote or dash is misread. One leading backslash is always taken off again.
    '-title',
    `\\${title}`,
    '-message',
    `\\${body}`,
    ...(sound ? ['-sound', 'default'] : []),
    ...(icon ? ['-contentImage', icon] : []),
    ...(link ? ['-open', link] : app ? ['-activate', app] : []),
  ];
}

function scriptArguments({ title, body, sound }: Banner): string[] {
  const display = `display notification (item 1 of argv) with title (item 2 of argv)${sound ? ' sound name "Glass"' : ''}`;
  return ['-e', 'on run argv', '-e', display, '-e', 'end run', '--', body, title];
}
