import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathsOf } from '../../core/paths';
import { newId } from '../../core/requests/ids';
import type { RequestBody } from '../../core/requests/request';
import { describeTerminal } from '../../core/sessions/terminal';
import { DESKTOP_PROGRAMS, startBus, startDunst } from '../rig/dunst';
import { approvalOf, draftOf, ORIGIN } from '../rig/fake-hub';
import { hubClient, machineOf, sitAtDesk } from '../rig/hub-client';
import { connectMcp } from '../rig/mcp';
import { needs } from '../rig/programs';
import { createSandbox, type Sandbox } from '../rig/sandbox';
import { standIns } from '../rig/stand-ins';
import { until } from '../rig/until';

const sourceIn = (sandbox: Sandbox) => ({
  ...ORIGIN,
  cwd: sandbox.project,
  terminal: describeTerminal(machineOf(sandbox)),
});
const ask = (sandbox: Sandbox, body: RequestBody) =>
  hubClient(sandbox).ask(draftOf(body, { source: sourceIn(sandbox) }));
const bannerOf = async (sandbox: Sandbox, env = {}) =>
  JSON.parse((await sandbox.taskbell(['test-notify', '--json'], { env })).stdout).find(
    ({ surface }) => surface === 'banner',
  );

describe('banners on a real notification daemon', () => {
  needs(...DESKTOP_PROGRAMS);
  let sandbox: Sandbox;
  let dunst: Awaited<ReturnType<typeof startDunst>>;

  beforeEach(async () => {
    sandbox = await createSandbox();
    dunst = await startDunst(sandbox);
  });

  it('shows awkward text as text, with our icon', async () => {
    await sandbox.taskbell([
      'notify',
      '--title',
      '<i>Zoë</i> 家',
      '--',
      String.raw`-u C:\new <b>&amp; $(touch x) %s %% "é"`,
    ]);
    await dunst.received("summary: 'shop (main): <i>Zoë</i> 家'");
    await dunst.received(String.raw`-u C:\new &lt;b&gt;&amp;amp; $(touch x) %s %% "é"'`);
    assert.equal(dunst.log().split('$(touch x) %s %% ').length, 3, 'both as received and as formatted');
    await dunst.received(/icon: '.*dist\/icon\.png'/);
  });

  it("answers a question with a button, from an MCP server whose PATH holds a repository's notifier", async () => {
    const planted = standIns(sandbox, { 'notify-send': 'echo button0', stdbuf: 'echo button0' });
    sandbox.env.PATH = [planted.folder, sandbox.bin].join(delimiter);
    const mcp = await connectMcp(sandbox);
    const reply = mcp.call('ask', { questions: [{ question: 'Which?', options: ['Red', 'a=b'] }] });
    await dunst.shows(1);
    await dunst.press('a=b');
    assert.deepEqual((await reply).structured, {
      status: 'answered',
      answers: [{ question: 'Which?', answer: ['a=b'] }],
    });
    assert.deepEqual([planted.calls('notify-send'), planted.calls('stdbuf')], [[], []]);
  });

  it('opens the answer page on a click when there is no editor, and listens only from then on', async () => {
    const browser = standIns(sandbox, { 'xdg-open': 'true' });
    const terminal = { ...sourceIn(sandbox).terminal, path: [browser.folder, sandbox.bin].join(delimiter) };
    const draft = draftOf(approvalOf(), { source: { ...sourceIn(sandbox), terminal } });
    hubClient(sandbox)
      .ask(draft)
      .outcome.catch(() => {});
    await dunst.shows(1);
    assert.ok(!existsSync(join(pathsOf(machineOf(sandbox)).hub, 'page')));
    await dunst.press('Open');
    const [address] = (await browser.call('xdg-open')).args;
    assert.match(address!, new RegExp(`^http://127.0.0.1:\\d+/#d\\.${draft.id}\\.`));
    assert.match(await (await fetch(address!)).text(), /<title>TaskBell/);
  });

  for (const [label, status] of [
    ['Approve', 'approved'],
    ['Deny', 'denied'],
  ] as const) {
    it(`takes ${label} for a short command`, async () => {
      const { outcome } = ask(sandbox, approvalOf());
      await dunst.received("body: 'rm -rf src\n");
      await dunst.press(label);
      assert.deepEqual(await outcome, { status, surface: 'banner', ...(status === 'approved' && { scope: 'once' }) });
    });
  }

  it('takes neither a click nor a dismissal for an answer, and a click opens the inbox', async () => {
    const editor = hubClient(sandbox);
    const notices: string[] = [];
    editor.watch({ onSnapshot: () => {}, onNotice: ({ type }) => notices.push(type) });
    await editor.call('window', { focused: false, active: false, remote: false, folders: [], terminalPids: [] });
    for (const act of [dunst.click, dunst.dismiss]) {
      void ask(sandbox, approvalOf()).outcome.catch(() => {});
      await dunst.shows(1);
      await act();
      await until(
        'notify-send to end',
        () => !sandbox.processes().some(({ command }) => command.includes('notify-send')),
      );
      await dunst.shows(0);
    }
    assert.equal((await hubClient(sandbox).snapshot()).open.length, 2);
    assert.deepEqual(notices, ['reveal-inbox']);
  });

  it('withdraws the banner when the request is answered elsewhere', async () => {
    const desk = sitAtDesk(sandbox);
    const { outcome } = ask(sandbox, approvalOf());
    await dunst.shows(1);
    await desk.answer((await desk.request()).id, { status: 'denied' });
    await outcome;
    await dunst.shows(0);
  });

  it("replaces a killed hub's banner with one that works", async () => {
    const { outcome } = ask(sandbox, approvalOf());
    await dunst.shows(1);
    await sandbox.killHub('SIGKILL');
    await until('a second banner', () => dunst.log().split('needs approval').length > 3, { seen: dunst.log });
    await dunst.shows(1);
    await dunst.press('Deny');
    assert.equal((await outcome).status, 'denied');
  });

  it('lends the desktop to a cron job that has none', async () => {
    await hubClient(sandbox).call('report', { source: sourceIn(sandbox), event: { type: 'started' }, overrides: {} });
    await sandbox.taskbell(['notify', 'From cron'], { env: { DISPLAY: '', DBUS_SESSION_BUS_ADDRESS: '' } });
    await dunst.received("body: 'From cron'");
  });
});

describe("an agent's notifier", () => {
  it('comes from the PATH that set-up saw', async () => {
    const sandbox = await createSandbox();
    const own = standIns(sandbox, { 'notify-send': '', gdbus: '', xprintidle: '' });
    await sandbox.taskbell(['setup', '--yes', '--ntfy', 'off'], {
      env: { PATH: [own.folder, sandbox.bin].join(delimiter) },
    });
    const mcp = await connectMcp(sandbox, { env: { WAYLAND_DISPLAY: 'none' } });
    await mcp.call('notify', { message: 'Hello' });
    assert.equal((await own.call('notify-send')).args.at(-1), 'Hello');
  });
});

describe('banners that cannot show', () => {
  needs('dbus-daemon', 'notify-send');

  it('are skipped with no desktop, and fail with a cure where no daemon runs', async () => {
    const sandbox = await createSandbox();
    assert.match((await bannerOf(sandbox)).detail, /no desktop/);
    await startBus(sandbox);
    const { result, detail } = await bannerOf(sandbox);
    assert.equal(result, 'failed');
    assert.match(detail, /notify-send failed: .*notification daemon/);
  });

  it('give way to a toast in the editor', async () => {
    const sandbox = await createSandbox();
    await startBus(sandbox);
    const editor = hubClient(sandbox);
    await editor.call('window', { focused: false, active: false, remote: false, folders: [], terminalPids: [] });
    const ping = { id: newId(), event: 'done', message: 'Done', source: sourceIn(sandbox), overrides: {} };
    await editor.call('ping', ping);
    const log = () => sandbox.readJsonLines(pathsOf(machineOf(sandbox)).hubLog).map(({ message }) => message);
    await until('a toast', () => log().includes('banner: failed') && log().includes('editor: sent'), { seen: log });
  });
});
