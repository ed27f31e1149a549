import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { readLines } from '../lines';
import type { Delivery } from '../requests/ping';
import { headline } from '../text';
import { type Banner, bannerDelivery, iconFile, linkOf, type ShownBanner } from './banner';
import type { Programs, Ran } from './programs';

export const INSTALL_NOTIFY_SEND =
  'Install it: sudo apt install libnotify-bin (Fedora: sudo dnf install libnotify; Arch: sudo pacman -S libnotify).';
const START_A_DAEMON = 'Check that a notification daemon, such as dunst or mako, runs on this desktop.';

/**
 * Runs its arguments, and interrupts them when stdin closes. Only SIGINT makes notify-send take its banner down,
 * and this way a killed hub leaves no buttons that do nothing.
 */
const UNTIL_STDIN_CLOSES = 'exec 3<&0; (read -r _ <&3; kill -INT $$) >/dev/null 2>&1 & exec "$@"';
const CONFIRM_WITHIN_MS = 5000;

export function showLinuxBanner(programs: Programs, banner: Banner): ShownBanner {
  let withdrawn = false;
  let waiting: ChildProcessWithoutNullStreams | undefined;
  const show = async (): Promise<Delivery> => {
    const notifySend = programs.find('notify-send');
    // 0.7.9, as in Ubuntu 22.04, has neither actions nor ids.
    const canWait =
      (banner.click ?? banner.link) && (await programs.read('notify-send', ['--help'])).includes('--action');
    if (withdrawn) return { surface: 'banner', result: 'skipped', detail: 'it was withdrawn first' };
    if (notifySend && canWait) {
      // Through a pipe, notify-send prints the id only when it exits, unless stdbuf is in front.
      const stdbuf = programs.find('stdbuf');
      const command = [...(stdbuf ? [stdbuf, '-oL'] : []), notifySend, ...actionsOf(banner), ...argumentsOf(banner)];
      waiting = programs.start('sh', ['-c', UNTIL_STDIN_CLOSES, 'sh', ...command]);
    }
    const ran = await (waiting ? follow(waiting, banner, programs) : programs.run('notify-send', argumentsOf(banner)));
    return bannerDelivery(ran, 'notify-send', notifySend ? START_A_DAEMON : INSTALL_NOTIFY_SEND);
  };
  const delivery = show();
  return {
    delivery,
    withdraw() {
      withdrawn = true;
      // Before it has printed the id, notify-send would die of the signal and leave the banner up.
      void delivery.then(() => waiting?.stdin.end());
    },
    release: () => waiting?.kill('SIGTERM'),
  };
}

/** The click is always an action, so that no button is the only one: dunst fires a sole action on a click. */
function actionsOf({ buttons, lasting }: Banner): string[] {
  return [
    '--print-id',
    ...(lasting ? ['--expire-time=0'] : []),
    '--action=default=Open',
    ...buttons.map(({ label }, index) => `--action=button${index}=${label}`),
  ];
}

function argumentsOf({ title, body, sound }: Banner): string[] {
  // notify-send reads C escapes in the body, and the daemon reads markup. The title is literal.
  const literal = body
    .replaceAll('\\', '\\\\')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  return [
    '--app-name=TaskBell',
    `--icon=${iconFile() ?? 'dialog-information'}`,
    `--hint=${sound ? 'string:sound-name:message-new-instant' : 'boolean:suppress-sound:true'}`,
    '--',
    title,
    literal,
  ];
}

/** Resolves once the daemon has the banner. Later, notify-send prints the chosen action; dismissal prints nothing. */
function follow(child: ChildProcessWithoutNullStreams, banner: Banner, programs: Programs): Promise<Ran> {
  return new Promise((resolve) => {
    let errors = '';
    const taken: Ran = { ok: true, output: '' };
    const failed = (why: string): Ran => ({ ok: false, missing: false, cause: `notify-send failed: ${why}` });
    const silence = programs.find('stdbuf') ? failed('the daemon did not answer in time') : taken;
    const timer = setTimeout(() => resolve(silence), CONFIRM_WITHIN_MS).unref();
    child.stderr.setEncoding('utf8').on('data', (text: string) => (errors += text));
    readLines(child.stdout, 1000, (line) => {
      // It prints the id 0 when no daemon took the banner.
      if (/^[1-9]\d*$/.test(line)) resolve(taken);
      banner.buttons.find((_button, index) => line === `button${index}`)?.press();
      if (line !== 'default') return;
      banner.click?.();
      void linkOf(banner).then((link) => (link ? programs.run('xdg-open', [link], { timeoutMs: 0 }) : undefined));
    });
    child.on('close', (code) => {
      clearTimeout(timer);
      resolve(code === 0 && !errors ? taken : failed(headline(errors, 200) || `error ${code}`));
    });
  });
}
