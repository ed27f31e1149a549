import { join } from 'node:path';
import { onCleanup } from './cleanup';
import { programPath } from './programs';
import type { Sandbox } from './sandbox';
import { until } from './until';

export const DESKTOP_PROGRAMS = ['xvfb', 'dbus-daemon', 'gdbus', 'dunst', 'notify-send'] as const;

/** A session bus of the sandbox's own, which starts no service by itself. Its address joins the sandbox's variables. */
export async function startBus(sandbox: Sandbox) {
  const address = `unix:path=${join(sandbox.root, 'bus')}`;
  const policy = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>';
  const config = sandbox.write(
    join(sandbox.root, 'bus.conf'),
    `<busconfig><type>session</type><listen>${address}</listen><policy context="default">${policy}</policy></busconfig>`,
  );
  await sandbox.spawn(programPath('dbus-daemon'), [`--config-file=${config}`, '--print-address']).waitFor('unix:');
  sandbox.env.DBUS_SESSION_BUS_ADDRESS = address;
}

/** A real notification daemon on a screen and bus of the sandbox's own. */
export async function startDunst(sandbox: Sandbox) {
  const screen = sandbox.spawn(programPath('xvfb'), [
    '-displayfd',
    '1',
    '-nolisten',
    'tcp',
    '-screen',
    '0',
    '480x420x24',
  ]);
  // SIGTERM lets the X server remove its socket.
  onCleanup(async () => {
    screen.kill();
    await screen.done;
  });
  await startBus(sandbox);
  sandbox.env.DISPLAY = `:${await until('a display', () => /^(\d+)\n/.exec(screen.stdout)?.[1])}`;
  const wanted = join(sandbox.root, 'wanted');
  // dunst offers a banner's buttons through a menu program.
  const menu = sandbox.write(join(sandbox.root, 'menu'), `#!/bin/sh\ngrep -F -f ${wanted}\n`, 0o700);
  const config = sandbox.write(
    join(sandbox.root, 'dunstrc'),
    `[global]\nmarkup = full\nmax_icon_size = 48\ndmenu = ${menu}\n`,
  );
  const daemon = sandbox.spawn(programPath('dunst'), ['-config', config, '-print']);
  const gdbus = async (...args: string[]) => (await sandbox.run(programPath('gdbus'), args)).stdout;
  await gdbus('wait', '--session', '-t', '20', 'org.freedesktop.Notifications');
  const call = (method: string, ...args: string[]) =>
    gdbus(
      'call',
      '--session',
      '-d',
      'org.freedesktop.Notifications',
      '-o',
      '/org/freedesktop/Notifications',
      '-m',
      method,
      ...args,
    );
  const command = (name: string, ...args: string[]) => call(`org.dunstproject.cmd0.${name}`, ...args);
  const count = async () =>
    Number(
      /uint32 (\d+)/.exec(
        await call('org.freedesktop.DBus.Properties.Get', 'org.dunstproject.cmd0', 'displayedLength'),
      )?.[1],
    );
  return {
    count,
    shows: (wantedCount: number) => until(`${wantedCount} banners`, async () => (await count()) === wantedCount),
    /** dunst's own account of each banner that it has been sent. */
    received: (pattern: string | RegExp) => daemon.waitFor(pattern),
    log: () => daemon.stdout,
    click: () => command('NotificationAction', '0'),
    dismiss: () => command('NotificationCloseLast'),
    async press(label: string) {
      sandbox.write(wanted, `#${label} (\n`);
      await command('ContextMenuCall');
    },
  };
}
