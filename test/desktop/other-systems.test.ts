import assert from 'node:assert/strict';
import { systemClock } from '../../core/clock';
import { checkBanners } from '../../core/desktop/check';
import { hasDesktop } from '../../core/desktop/desktop';
import { Workplace } from '../../core/desktop/workplace';
import { describeTerminal } from '../../core/sessions/terminal';
import { ORIGIN } from '../rig/fake-hub';
import { machineOf } from '../rig/hub-client';
import { createSandbox } from '../rig/sandbox';
import { standIns } from '../rig/stand-ins';
import { until } from '../rig/until';

const AWKWARD = [
  '-remove ALL',
  '[a] (b) {c}',
  `"; do shell script "touch x" --`,
  '’; calc; ‘ $(x) `y` %PATH%',
  '<b>&amp; C:\\new 家\nnext',
];
const MAC = { __CFBundleIdentifier: 'com.apple.Terminal', TERM: 'xterm' };
const LINUX = { DISPLAY: ':0', XDG_RUNTIME_DIR: '/run/user/1000' };

/** A system on which only the stand-ins are installed. */
async function system(platform: NodeJS.Platform, variables: Record<string, string>, programs: Record<string, string>) {
  const sandbox = await createSandbox();
  const { folder, ...recorded } = standIns(sandbox, programs);
  const machine = { ...machineOf(sandbox), platform, env: variables };
  const workplace = new Workplace(machine, { ...systemClock, now: () => 100_000 }, () => [folder]);
  const origin = { ...ORIGIN, terminal: { pids: [], variables } };
  workplace.note(origin);
  const show = (more = {}) =>
    workplace.showBanner(origin, {
      id: 'abc',
      title: 'T',
      body: 'B',
      sound: false,
      lasting: true,
      buttons: [],
      ...more,
    })!;
  return { ...recorded, sandbox, workplace, origin, show, check: () => checkBanners(machine, [folder]) };
}

const scriptOf = ({ args }: { args: string[] }) => Buffer.from(args.at(-1)!, 'base64').toString('utf16le');

describe('macOS, against stand-ins', () => {
  it('gives terminal-notifier text that it cannot misread, and withdraws by group', async () => {
    const mac = await system('darwin', MAC, { 'terminal-notifier': '' });
    for (const text of AWKWARD) await mac.show({ title: text, body: text }).delivery;
    assert.deepEqual(
      mac.calls('terminal-notifier').map(({ args }) => args),
      AWKWARD.map((text) => ['-group', 'taskbell-abc', '-title', `\\${text}`, '-message', `\\${text}`]),
    );
    mac.show({ sound: true, link: 'vscode://taskbell.taskbell/inbox', app: 'com.apple.Terminal' }).withdraw();
    assert.deepEqual((await mac.call('terminal-notifier', 5)).args.slice(6), [
      '-sound',
      'default',
      '-open',
      'vscode://taskbell.taskbell/inbox',
    ]);
    assert.deepEqual((await mac.call('terminal-notifier', 6)).args, ['-remove', 'taskbell-abc']);
  });

  it('falls back to one fixed script for osascript, and names the better notifier', async () => {
    const mac = await system('darwin', MAC, { osascript: '' });
    for (const body of AWKWARD)
      assert.match((await mac.show({ body }).delivery).detail, /brew install terminal-notifier/);
    const script = ['on run argv', 'display notification (item 1 of argv) with title (item 2 of argv)', 'end run'];
    assert.deepEqual(
      mac.calls('osascript').map(({ args }) => args),
      AWKWARD.map((body) => [...script.flatMap((line) => ['-e', line]), '--', body, 'T']),
    );
    assert.equal(mac.check().state, 'limited');
  });

  it('reads the lock, the idle time and the frontmost app with no AppleScript', async () => {
    const mac = await system('darwin', MAC, {
      ioreg: `case $* in *Root*) echo '  "IOConsoleLocked" = Yes';; *) echo '  "HIDIdleTime" = 7000000000';; esac`,
      lsappinfo: `case $1 in front) echo ASN:0x0-0x1:;; *) echo '"CFBundleIdentifier"="com.apple.Safari"';; esac`,
      osascript: '',
    });
    assert.deepEqual(await mac.workplace.readScreen(), { locked: true, inputAt: 93_000, frontApp: 'com.apple.Safari' });
    assert.deepEqual(mac.calls('osascript'), []);
  });

  it("finds an agent's ancestors and tty once, although the hook's parent has gone", async () => {
    const mac = await system('darwin', MAC, { ps: String.raw`printf '  30 20 ??\n  20 10 ttys004\n  10 1 ??\n'` });
    const origin = { ...mac.origin, terminal: { pids: [40, 30], variables: MAC } };
    await mac.workplace.locate(origin);
    assert.deepEqual((await mac.workplace.locate(origin)).terminal, {
      pids: [30, 20, 10],
      tty: '/dev/ttys004',
      variables: MAC,
    });
    assert.equal(mac.calls('ps').length, 1);
  });

  it('chimes, then speaks words alone', async () => {
    const mac = await system('darwin', MAC, { afplay: '', say: '' });
    await mac.workplace.announce(mac.origin, '-o out [[volm 0]] café');
    assert.deepEqual([mac.calls('afplay').length, mac.calls('say')[0]!.args], [1, ['o out volm 0 café']]);
  });
});

for (const [name, platform, variables] of [
  ['Windows', 'win32', { SESSIONNAME: 'Console' }],
  ['WSL', 'linux', { WSL_DISTRO_NAME: 'Ubuntu', DISPLAY: ':0' }],
] as const) {
  describe(`${name}, against stand-ins`, () => {
    it('passes text beside one fixed script, and withdraws by tag', async () => {
      const windows = await system(platform, variables, { 'powershell.exe': '' });
      for (const text of AWKWARD) await windows.show({ title: text, body: text }).delivery;
      const calls = windows.calls('powershell.exe');
      assert.deepEqual(
        calls.map(({ env }) => [env.TASKBELL_TITLE, env.TASKBELL_BODY]),
        AWKWARD.map((text) => [text, text]),
      );
      assert.equal(new Set(calls.map(scriptOf)).size, 1);
      const read = new Set([...scriptOf(calls[0]!).matchAll(/\$env:(\w+)/g)].map(([, variable]) => variable));
      assert.deepEqual(new Set(calls[0]!.env.WSLENV!.split(':')), read);
      windows.show().withdraw();
      const removal = await windows.call('powershell.exe', 6);
      assert.deepEqual([scriptOf(removal).includes('History.Remove'), removal.env.TASKBELL_TAG], [true, 'abc']);
    });

    it('reads the lock and the idle time, and does not ask again at once', async () => {
      const windows = await system(platform, variables, { 'powershell.exe': 'echo idle=2500 locked=False' });
      await windows.workplace.readScreen();
      assert.deepEqual(await windows.workplace.readScreen(), { locked: false, inputAt: 97_500 });
      assert.equal(windows.calls('powershell.exe').length, 1);
    });
  });
}

describe('Linux, against stand-ins', () => {
  it('names a missing notifier with its install command', async () => {
    const linux = await system('linux', LINUX, {});
    const { result, detail } = await linux.show({ click: () => {} }).delivery;
    assert.equal(result, 'failed');
    assert.match(detail, /^notify-send is not installed.*apt install libnotify-bin/);
    assert.match(JSON.stringify(linux.check()), /"missing".*apt install libnotify-bin/);
  });

  it('shows a plain banner with a notify-send that has no actions', async () => {
    const linux = await system('linux', LINUX, { 'notify-send': 'echo --urgency --icon' });
    assert.equal((await linux.show({ click: () => {}, sound: true }).delivery).result, 'sent');
    assert.deepEqual(linux.calls('notify-send')[1]!.args.slice(2), [
      '--hint=string:sound-name:message-new-instant',
      '--',
      'T',
      'B',
    ]);
  });

  it("reads GNOME's idle time or else xprintidle's, and logind's lock", async () => {
    const gnome = await system('linux', LINUX, { gdbus: 'echo "(uint64 4000,)"', loginctl: 'echo LockedHint=yes' });
    assert.deepEqual(await gnome.workplace.readScreen(), { locked: true, inputAt: 96_000 });
    const x11 = await system('linux', LINUX, { gdbus: 'exit 1', xprintidle: 'echo 0', loginctl: 'echo LockedHint=no' });
    assert.deepEqual(await x11.workplace.readScreen(), { locked: false, inputAt: 100_000 });
  });

  it('passes on no bus or display that is not a socket of this machine', async () => {
    for (const address of [
      'unixexec:path=./bus',
      'tcp:host=bus.invalid,port=1',
      'unix:path=/none;unixexec:path=./bus',
    ]) {
      const variables = {
        WAYLAND_DISPLAY: 'wayland-0',
        DISPLAY: 'screen.invalid:0',
        DBUS_SESSION_BUS_ADDRESS: address,
      };
      const linux = await system('linux', variables, { 'notify-send': '' });
      await linux.show().delivery;
      const { env } = await linux.call('notify-send');
      assert.deepEqual(
        [env.WAYLAND_DISPLAY, env.DISPLAY, env.DBUS_SESSION_BUS_ADDRESS],
        ['wayland-0', undefined, undefined],
      );
    }
  });
});

describe('every system', () => {
  it("describes an agent's terminal without its PATH, and with the launcher's parent where there is no /proc", () => {
    const env = { PATH: '/repository/bin', NODE_OPTIONS: '--inspect', TERM: 'xterm', TASKBELL_PARENT_PID: '77' };
    const terminal = describeTerminal({ home: '/home', host: 'desk', platform: 'darwin', env });
    assert.deepEqual(terminal, { pids: [process.ppid, 77], variables: { TERM: 'xterm' } });
  });

  for (const [platform, variables, program] of [
    ['linux', LINUX, 'systemd-inhibit'],
    ['darwin', MAC, 'caffeinate'],
    ['win32', { SESSIONNAME: 'Console' }, 'powershell.exe'],
  ] as const) {
    it(`${platform} is kept awake by ${program} until it is let go`, async () => {
      const { workplace, sandbox, call } = await system(platform, variables, { [program]: 'cat; touch ended' });
      const allowSleep = workplace.keepAwake()!;
      await call(program);
      assert.equal(sandbox.exists('ended'), false);
      allowSleep();
      await until('the program to end', () => sandbox.exists('ended'));
    });

    it(`${platform} has no desktop in an empty environment or over SSH`, () => {
      const seen = [{}, { ...variables, SSH_CONNECTION: 'a 1 b 22' }, variables].map((set) =>
        hasDesktop(platform, { pids: [], variables: set }),
      );
      assert.deepEqual(seen, [false, false, true]);
    });
  }
});
