import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { DESKTOP_PROGRAMS, startDunst } from '../rig/dunst';
import { homeContents, setUpSandbox } from '../rig/installed';
import { startNtfy } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { needs } from '../rig/programs';
import { CONFIG, createSandbox, TASKBELL } from '../rig/sandbox';
import { openTerminal } from '../rig/tmux';

describe('set-up in a terminal', () => {
  needs('tmux', 'ntfy', ...DESKTOP_PROGRAMS);

  it('asks, shows the plan, tries a banner, and ends with a real tap and the next steps', async () => {
    const ntfy = await startNtfy({ protected: true });
    const sandbox = await createSandbox({ config: false });
    const desktop = await startDunst(sandbox);
    const phone = await startPhone(ntfy, 'ios');
    sandbox.env.SHELL = '/bin/bash';
    for (const folder of ['.claude', '.codex']) mkdirSync(sandbox.path(folder));
    const flags = ['--server', ntfy.url, '--ntfy', ntfy.topic];
    const terminal = await openTerminal(sandbox, [process.execPath, TASKBELL, 'setup', ...flags], { rows: 110 });
    const answer = async (question: string, ...keys: string[]) => {
      const screen = await terminal.waitFor(`◆  ${question}`);
      await terminal.press(...keys);
      return screen;
    };
    await answer('Which agents', 'Enter');
    await answer('Which phone', 'Down', 'Enter');
    await answer('Access token', ntfy.config.NTFY_TOKEN!, 'Enter');
    await answer('Ask you before', 'Enter');
    await answer('Send edits', 'Enter');
    await answer('Take new instructions', 'Enter');
    await terminal.waitFor(/create {2}~\/\.codex\/hooks\.json/);
    assert.deepEqual(Object.keys(homeContents(sandbox)), ['.claude', '.codex']);
    await answer('Make these changes', 'Enter');
    await answer('Put taskbell on your PATH', 'Enter');
    await desktop.received('This is how you hear');
    await answer('Did a TaskBell banner', 'n');
    await (await phone.nextCard(/finish pairing/)).tap('It works');

    assert.equal(await terminal.exitCode(), 0);
    const screen = await terminal.screen();
    assert.match(screen, /Do Not Disturb.*Your phone is paired.*Approvals are on.*Left for you to do.*trust/s);
    assert.ok(!screen.includes(ntfy.config.NTFY_TOKEN!));
    assert.match(sandbox.read(CONFIG), /PHONE_OS="ios"\nAPPROVALS="1"\n$/);
    assert.match(sandbox.read('.bashrc'), /\.taskbell\/bin/);
  });

  it('changes nothing when it is cancelled, and nor does uninstall', async () => {
    const sandbox = await setUpSandbox(['--agents', 'cursor']);
    const before = homeContents(sandbox);
    for (const [command, question, key] of [
      ['setup --ntfy off --approvals --agents codex', 'Make these changes', 'C-c'],
      ['uninstall --purge', 'Remove TaskBell', 'n'],
    ] as const) {
      const terminal = await openTerminal(sandbox, [process.execPath, TASKBELL, ...command.split(' ')]);
      await terminal.waitFor(`◆  ${question}`);
      await terminal.press(key);
      assert.equal(await terminal.exitCode(), 1);
      assert.deepEqual(homeContents(sandbox), before);
    }
  });
});
