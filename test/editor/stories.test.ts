import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readClaim } from '../../core/hub/claims';
import { pathsOf } from '../../core/paths';
import { readSettings } from '../../core/settings/settings';
import { type Editor, startEditor } from '../rig/editor';
import { approvalOf, draftOf } from '../rig/fake-hub';
import { hubClient, machineOf } from '../rig/hub-client';
import { LAUNCHER } from '../rig/installed';
import { connectMcp } from '../rig/mcp';
import { type Ntfy, startNtfy } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { needs } from '../rig/programs';
import { CONFIG, createSandbox, ROOT, type Sandbox } from '../rig/sandbox';
import { until } from '../rig/until';
import { packVsix } from '../rig/vsix';
import { packChatStandIn } from './chat-stand-in';
import { openTaskBellWindow, type TaskBellWindow } from './taskbell-window';

const AGENT_SETTINGS = '.claude/settings.json';
const OWN_SETTINGS = '{\n  "model": "opus"\n}\n';
/** Nothing uses it, since the server here is not https. */
const PROXY = 'http://127.0.0.1:9/';
const SLOW = { timeoutMs: 60_000 };

// One person's first day, in order: windows take too long to open for each story to have its own.
describe('the packaged extension in a real editor', function () {
  this.timeout(240_000);
  needs('code-server', 'chromium', 'ntfy');
  let ntfy: Ntfy;
  let sandbox: Sandbox;
  let editor: Editor;
  let window: TaskBellWindow;

  const settings = () => readSettings(sandbox.path(CONFIG));
  const claim = () => readClaim(pathsOf(machineOf(sandbox)));
  const pairedPhone = () => startPhone(ntfy, 'android', settings().get('NTFY_TOPIC')!);
  /** Asks as an agent does. The result is in `answers`. */
  const ask = async (questions: object[], context?: string) => {
    const call = (await connectMcp(sandbox)).call('ask', { questions, context });
    return {
      answers: () =>
        call.then(({ structured }) => (structured!.answers as { answer: string[] }[]).map(({ answer }) => answer)),
    };
  };
  const payload = (fields: object) => JSON.stringify({ session_id: 'one', cwd: sandbox.project, ...fields });
  /** Calls the installed gate. The command is only data. */
  const gate = async (command: string) => {
    const input = payload({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } });
    return (await sandbox.run(sandbox.path(LAUNCHER), ['hook', 'claude-code', 'gate'], { input })).stdout;
  };

  before(async () => {
    ntfy = await startNtfy();
    sandbox = await createSandbox({ config: { NTFY_SERVER: ntfy.url, PHONE_DELAY: 0 } });
    sandbox.write(AGENT_SETTINGS, OWN_SETTINGS);
    editor = await startEditor(sandbox, {
      vsix: [await packVsix(sandbox), await packChatStandIn(sandbox)],
      untrusted: true,
      settings: { 'http.proxy': PROXY, 'http.noProxy': ['127.0.0.1', 'intranet'] },
    });
    window = await openTaskBellWindow(editor);
  });

  afterEach(async function () {
    if (this.currentTest?.isFailed()) await window.screenshot(join(ROOT, 'out', `${this.currentTest.title}.png`));
  });

  it('hosts the hub from the start, in an untrusted workspace too, and installs nothing unasked', async () => {
    await window.restrictedMode().waitFor();
    await until('the hub', () => claim()?.host === 'editor', SLOW);
    assert.equal(sandbox.read(AGENT_SETTINGS), OWN_SETTINGS);
    assert.deepEqual(readdirSync(sandbox.path('.taskbell')), ['hub']);
  });

  it('counts a question in the status bar and the badge, and takes its answer from a toast', async () => {
    const { answers } = await ask([{ question: 'Ship [it](command:taskbell.setUp)?', options: ['Yes', 'No'] }]);
    await window.toast('Ship').waitFor();
    assert.equal(await window.toast('Ship').locator('a[href]').count(), 0);
    await window.status('1 waiting').and(window.page.locator('.warning-kind')).waitFor();
    await window.status().hover();
    await window.page
      .locator('.monaco-hover', { hasText: /test-client · shop \(main\): Ship[^]*Phone: off/ })
      .waitFor();
    await window.badge().filter({ hasText: '1' }).waitFor();
    await window.readAndClickToast('Ship', 'No');
    assert.deepEqual(await answers(), [['No']]);
    await window.status('TaskBell').waitFor();
  });

  it('tells a late click on a toast that the question is already answered', async () => {
    const asker = sandbox.spawnTaskbell(['test-ask'], {
      env: { TITLE_QUESTION: 'Psst, {project}', MESSAGE_QUESTION: 'on {branch}' },
    });
    await window.toast('Psst, shop (on main): This is a test. Did it reach you?').waitFor();
    asker.write('Yes\n');
    await asker.waitFor('Answered in the terminal');
    await window.readAndClickToast('Did it reach you?', 'No');
    await window.toast('Already answered. Answered in the terminal.').waitFor();
  });

  it('has Approve on a toast only beside the whole command', async () => {
    await window.clearToasts();
    const hub = hubClient(sandbox);
    const long = hub.ask(draftOf(approvalOf(`rm -rf ${'build/'.repeat(40)}`)));
    await window.toast('rm -rf build/').waitFor();
    assert.equal(await window.toast('rm -rf build/').getByRole('button', { name: 'Approve' }).count(), 0);
    await window.readAndClickToast('rm -rf build/', 'Deny');
    assert.equal((await long.outcome).status, 'denied');
    const short = hub.ask(draftOf(approvalOf('rm -rf src')));
    await window.readAndClickToast('rm -rf src', 'Approve');
    assert.equal((await short.outcome).status, 'approved');
  });

  it('lets a double click approve one command, not also the one whose toast drops into its place', async () => {
    const hub = hubClient(sandbox);
    const first = hub.ask(draftOf(approvalOf('rm -rf one')));
    await window.toast('rm -rf one').waitFor();
    const draft = draftOf(approvalOf('rm -rf two'));
    const second = hub.ask(draft);
    await window.toast('rm -rf two').waitFor();
    assert.equal(await window.toast('rm -rf two').getByRole('button', { name: 'Approve' }).count(), 0);
    await window.readAndClickToast('rm -rf one', 'Approve');
    await window.page.mouse.down();
    await window.page.mouse.up();
    assert.equal((await first.outcome).status, 'approved');
    await hub.call('answer', { id: draft.id, answer: { status: 'denied' }, surface: 'terminal' });
    assert.equal((await second.outcome).status, 'denied');
    await window.clearToasts();
  });

  it('sets up from the palette, pairs a phone, and ends with a question that the phone answers', async () => {
    await window.runCommand('TaskBell: Set Up');
    await window.quickPickRow(/Claude Code.*found on this machine/).waitFor();
    await window.page.keyboard.press('Enter');
    await window.pick('Android');
    await window.pick('Ask me first');
    await window.quickPickRow(/Take new instructions.*Anyone who has the topic/).waitFor();
    await window.pick('Send edits and plans');
    await window.pick('Put the taskbell command on PATH');
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    assert.match(
      await window.dialog().innerText(),
      /Edit ~\/\.claude\/settings\.json \(Claude Code\)[^]*the proxy 127\.0\.0\.1:9 [^]*a line to ~\/\.bashrc/,
    );
    assert.equal(sandbox.read(AGENT_SETTINGS), OWN_SETTINGS);
    await window.confirm('Set Up');

    const pairing = window.webview('panel');
    await pairing.getByRole('img', { name: /QR code/ }).waitFor();
    assert.match(sandbox.read(AGENT_SETTINGS), /hook claude-code gate/);
    assert.match(sandbox.read('.bashrc'), /\.taskbell\/bin/);
    assert.deepEqual([settings().get('SHARE_DIFFS'), settings().get('FOLLOW_UPS')], [true, false]);
    assert.deepEqual([settings().get('HTTPS_PROXY'), settings().get('NO_PROXY')], [PROXY, '127.0.0.1,intranet']);
    await window.clearToasts();
    await pairing.getByRole('link', { name: 'Copy Topic' }).click();
    await window.toast('on the clipboard').waitFor();
    assert.equal(await window.page.evaluate(() => navigator.clipboard.readText()), settings().get('NTFY_TOPIC'));

    const phone = await pairedPhone();
    await pairing.getByRole('link', { name: 'Ask a Test Question' }).click();
    await window.card('Did it reach you?').waitFor();
    await phone.tap('Yes');
    await window.recent('Answered from the phone: Yes').waitFor();
    await window.runCommand('View: Close All Editors');
  });

  it('answers a single choice with one click, and shows markup as text', async () => {
    const markup = '<img src=x onerror=alert(1)> **bold**';
    const { answers } = await ask([{ question: markup, options: ['<b>A</b>', 'B'] }], '<script>alert(1)</script>');
    const card = window.card(markup);
    assert.equal(await card.getByRole('group', { name: 'Context' }).innerText(), '<script>alert(1)</script>');
    assert.equal(await card.locator('.form').locator('img, b, script').count(), 0);
    await window.press(card, '<b>A</b>');
    assert.deepEqual(await answers(), [['<b>A</b>']]);
  });

  it('keeps a half-typed form while the view is hidden, and finishes it by keyboard from a terminal', async () => {
    const { answers } = await ask([
      { question: 'Which checks?', options: ['Lint', 'Tests'], multiSelect: true },
      { question: 'Name the branch' },
    ]);
    const card = window.card('Which checks?');
    await card.getByRole('textbox').fill('fix/ca');
    await window.runCommand('View: Show Explorer');
    // Only now, since Restricted Mode has no terminals.
    await window.trust();
    await window.openTerminal();
    await window.page.keyboard.press('Control+Alt+J');
    await window.webview().locator('article:focus').waitFor();
    await card.getByRole('button', { name: 'Send', disabled: false }).waitFor();
    for (const key of ['Tab', 'Tab', 'Space', 'Tab', 'End', 'r', 't', 'Control+Enter'])
      await window.page.keyboard.press(key);
    assert.deepEqual(await answers(), [['Tests'], ['fix/cart']]);
  });

  it("lists an agent's session, and reveals its terminal", async () => {
    sandbox.write('prompt.json', payload({ hook_event_name: 'UserPromptSubmit', prompt: 'Fix the cart' }));
    await window.typeLine(`~/${LAUNCHER} hook claude-code event < ~/prompt.json`);
    const row = window.sessionRow(/shop.*working.*Claude Code.*Fix the cart/);
    await row.waitFor();
    await window.runCommand('View: Toggle Panel Visibility');
    await window.page.locator('.terminal-wrapper.active').waitFor({ state: 'hidden' });
    await row.click();
    await window.page.locator('.terminal-wrapper.active .xterm.focus').waitFor();
  });

  it('stays quiet for a turn that ends in the terminal in use, but not once the user works in a file', async () => {
    const hook = (file: string) => `~/${LAUNCHER} hook claude-code event < ~/${file}`;
    const turn = (name: string) => {
      sandbox.write(`${name}.json`, payload({ hook_event_name: 'Stop', last_assistant_message: `${name} is done` }));
      return window.typeLine(
        `${hook('prompt.json')}; : > ~/${name}.began; until [ -e ~/${name} ]; do sleep 0.1; done; ${hook(`${name}.json`)}`,
      );
    };
    await turn('unwatched');
    await until('the turn', () => sandbox.exists('unwatched.began'));
    await window.runCommand('File: New Untitled Text File');
    await window.page.locator('.editor-instance .monaco-editor.focused').waitFor();
    await window.page.keyboard.type('notes');
    await window.page.locator('.tab.dirty').waitFor();
    sandbox.write('unwatched', '');
    await window.toast('unwatched is done').waitFor();
    await window.runCommand('View: Revert and Close Editor');

    sandbox.write('watched', '');
    await turn('watched');
    const hubLog = () => sandbox.read(pathsOf(machineOf(sandbox)).hubLog);
    await until('the silence', () => hubLog().includes('no banner: the user is looking at the agent'), SLOW);
    await window.clearToasts();
  });

  it('denies a command with a reason, approves one for the session, and revokes that', async () => {
    const denied = gate('git push --force origin main');
    const card = window.card('git push --force origin main');
    await window.press(card, 'Deny with a reason…');
    await card.getByRole('textbox').fill('Open a pull request');
    await window.press(card, 'Send denial');
    assert.match(await denied, /"deny".*Open a pull request/);

    const granted = gate('git reset --hard');
    await window.press(window.card('git reset --hard'), 'This session');
    assert.doesNotMatch(await granted, /deny/);
    const grant = window.sessionRow('git reset --hard');
    await grant.hover();
    await grant.getByRole('button', { name: 'Revoke Session Approval' }).click();
    await grant.waitFor({ state: 'detached' });
    const again = gate('git reset --hard');
    await window.press(window.card('git reset --hard'), 'Approve');
    assert.doesNotMatch(await again, /deny/);
    const outcomes = sandbox
      .readJsonLines('.config/taskbell/approvals.log')
      .map((line) => `${line.outcome} ${line.surface}`);
    assert.deepEqual(outcomes, ['denied editor', 'approved editor', 'approved editor']);
  });

  it('pings for a long terminal command once the settings picker has turned that on', async () => {
    await window.runCommand('TaskBell: Open Settings');
    await window.pick('Ping while I am looking');
    await window.quickPickRow(/Ping while I am looking.*on/).waitFor();
    await window.pick('Ping when a long terminal command ends');
    await window.quickPickRow(/long terminal command ends.*on/).waitFor();
    await window.pick('A terminal command is long after');
    await window.enter('in seconds', 'soon');
    await window.enter('must be a whole number', '1');
    await window.pick('An agent fails');
    await window.pick('Reword the title');
    await window.enter('{project}', 'Oh no, {project}');
    await window.quickPickRow('Banner sound').waitFor();
    await window.page.keyboard.press('Escape');

    await window.typeLine('sleep 2; false');
    await window.toast(/Oh no, shop: .*exit code 1: sleep 2; false/).waitFor();
  });

  it('snoozes, tests the surfaces and runs the doctor', async () => {
    await window.clearToasts();
    await window.runCommand('TaskBell: Snooze');
    await window.pick('15 min');
    await window.status().locator('.codicon-bell-slash').waitFor();
    await window.runCommand('TaskBell: Snooze');
    await window.pick('End the snooze');
    await window.status().locator('.codicon-bell').waitFor();
    await window.runCommand('TaskBell: Send Test Notification');
    await window.toast(/Sent to: .*phone/).waitFor();
    await window.clearToasts();
    await window.runCommand('TaskBell: Run Doctor');
    await window.page.locator('.output-view .view-lines', { hasText: /\sok\s|Nothing.is.broken/ }).waitFor();
    await window.runCommand('View: Toggle Maximized Panel');
    await window.page.locator('.output-view .view-lines', { hasText: /Run:."TaskBell:.Ask.Test.Question"/ }).waitFor();
    await window.runCommand('View: Toggle Maximized Panel');
  });

  it("lets the editor's own chat ask through the provided server, with no dialog", async () => {
    await window.runCommand('Stand-in Chat: Ask');
    const card = window.card('Tabs or spaces?');
    await card.waitFor();
    assert.equal(await window.dialog().count(), 0);
    await window.press(card, 'Spaces');
    await until('the tool result', () => sandbox.read('chat-result').includes('Spaces'), SLOW);
  });

  it("keeps a question through Reload Window, and the phone's card stays valid", async () => {
    const phone = await pairedPhone();
    const asker = sandbox.spawnTaskbell(['ask', 'Deploy now?', '--options', 'Now,Later']);
    const pushed = await phone.nextCard('Deploy now?');
    const before = claim()!.pid;
    await window.reload();
    await window.card('Deploy now?').waitFor();
    assert.notEqual(claim()!.pid, before);
    await pushed.tap('Later');
    assert.equal((await asker.done).stdout, 'Later\n');
    await window.recent('Answered from the phone: Later').waitFor();
  });

  describe('with a second window', () => {
    let second: TaskBellWindow;
    before(async () => {
      // The asker of the last story may have started the hub that took over from the reloaded window.
      if (claim()!.host === 'detached') await sandbox.killHub('SIGTERM');
      await until('the first window to host the hub', () => claim()?.host === 'editor', SLOW);
      await window.runCommand('View: Show Explorer');
      await window.clearToasts();
      await window.setFocused(false);
      second = await openTaskBellWindow(editor, sandbox.tmp);
    });

    it('shares one inbox between two windows, toasts in one, and outlives the window that hosts the hub', async () => {
      const host = claim()!.pid;
      await second.runCommand('TaskBell: Snooze');
      await second.pick('15 min');
      await window.status().locator('.codicon-bell-slash').waitFor();

      const asker = sandbox.spawnTaskbell(['ask', 'Which region?', '--options', 'EU,US']);
      await second.toast('Which region?').waitFor();
      await window.status('1 waiting').waitFor();
      assert.equal(await window.toast('Which region?').count(), 0);
      await second.runCommand('TaskBell: Open Inbox in Editor');
      await second.card('Which region?', 'panel').waitFor();
      assert.equal(claim()!.pid, host);

      await second.clearToasts();
      await window.close();
      window = second;
      await until('another hub', () => claim()!.pid !== host, SLOW);
      await window.press(window.card('Which region?', 'panel'), 'EU');
      assert.equal((await asker.done).stdout, 'EU\n');
      assert.equal(await window.toast('Which region?').count(), 0);
    });

    it('sets up again with no phone and another agent, and opens the log', async () => {
      await window.runCommand('TaskBell: Set Up');
      await window.quickPickRow(/Claude Code.*connected/).waitFor();
      await window.pick('Gemini CLI');
      await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
      await window.pick('No phone');
      await window.pick('Ask me first');
      await window.dialog().getByText('Forget the topic of the paired phone').waitFor();
      await window.confirm('Set Up');
      await window.press(window.card('Did it reach you?', 'panel'), 'Yes');
      assert.equal(settings().get('NTFY_TOPIC'), null);
      assert.match(sandbox.read('.gemini/settings.json'), /taskbell/);
      await window.runCommand('TaskBell: Show Log');
      await window.pick('Approvals');
      await window.page.locator('.tab.active', { hasText: 'approvals.log' }).waitFor();
    });

    it('pairs an iPhone with a server that needs a token, through the proxy that the editor has', async () => {
      const guarded = await startNtfy({ protected: true });
      sandbox.write(CONFIG, sandbox.read(CONFIG).replace(/^HTTPS_PROXY=.*\n/m, ''), 0o600);
      assert.equal(settings().get('HTTPS_PROXY'), null);
      await window.runCommand('TaskBell: Pair Phone');
      await window.pick('Use another ntfy server');
      await window.enter('The address of the ntfy server', guarded.url);
      await window.enter('The access token', String(guarded.config.NTFY_TOKEN));
      await window.pick('iPhone');
      await window.webview('panel').getByRole('heading', { name: 'Pair your iPhone' }).waitFor();
      const saved = (['NTFY_SERVER', 'NTFY_TOKEN', 'PHONE_OS', 'HTTPS_PROXY'] as const).map((name) =>
        settings().get(name),
      );
      assert.deepEqual(saved, [guarded.url, guarded.config.NTFY_TOKEN, 'ios', PROXY]);
      await window.toast('The proxy 127.0.0.1:9 is now in').waitFor();
      await window.webview('panel').getByText(settings().get('NTFY_TOPIC')!).waitFor();
      sandbox.writeConfig({ NTFY_SERVER: ntfy.url, NTFY_TOKEN: 'off' });
    });

    it('rotates the topic and turns approvals off, each after asking', async () => {
      const topic = settings().get('NTFY_TOPIC');
      await window.runCommand('TaskBell: Rotate Topic');
      await window.confirm('Rotate Topic');
      await until('a new topic', () => settings().get('NTFY_TOPIC') !== topic);
      await window.webview('panel').getByText(settings().get('NTFY_TOPIC')!).waitFor();
      await window.runCommand('TaskBell: Toggle Approvals');
      await window.confirm('Turn Off');
      await window.toast('Approvals are off.').waitFor();
      assert.doesNotMatch(sandbox.read(AGENT_SETTINGS), /hook claude-code gate/);
    });

    it('removes itself from the agents, and leaves no file', async () => {
      await window.clearToasts();
      await window.runCommand('TaskBell: Remove from Agents');
      await window.confirm('Remove and Delete Settings');
      await window.toast('TaskBell is removed from Claude Code and Gemini CLI. Its files are deleted.').waitFor();
      await window.runCommand('TaskBell: Open Inbox in Editor');
      await window.page.locator('.tab', { hasText: 'Pair Phone' }).waitFor({ state: 'detached' });
      await window.webview('panel').getByRole('button', { name: 'Set Up TaskBell' }).waitFor();
      assert.equal(sandbox.read(AGENT_SETTINGS), OWN_SETTINGS);
      assert.deepEqual(
        ['.taskbell', '.config/taskbell'].filter((folder) => sandbox.exists(folder)),
        [],
      );
    });
  });
});
