import assert from 'node:assert/strict';
import { DESKTOP_PROGRAMS, startDunst } from '../rig/dunst';
import { startEditor } from '../rig/editor';
import { needs } from '../rig/programs';
import { createSandbox } from '../rig/sandbox';
import { packVsix } from '../rig/vsix';
import { openTaskBellWindow } from './taskbell-window';

describe("the editor's set-up on a desktop", function () {
  this.timeout(240_000);
  needs('code-server', 'chromium', ...DESKTOP_PROGRAMS);

  it('keeps a desk-only set-up on Enter alone, shows a banner, and helps whoever did not see it', async () => {
    const sandbox = await createSandbox();
    const dunst = await startDunst(sandbox);
    await sandbox.taskbell(['setup', '--yes', '--agents', 'claude-code', '--ntfy', 'off']);
    const window = await openTaskBellWindow(await startEditor(sandbox, { vsix: [await packVsix(sandbox)] }));
    await window.runCommand('TaskBell: Set Up');
    for (const firstRow of ['Claude Code', 'No phone', 'Leave it to the agents', 'on PATH']) {
      await window.quickPickRows().first().filter({ hasText: firstRow }).waitFor();
      await window.page.keyboard.press('Enter');
    }
    await window.confirm('Set Up');
    await window.readAndClickToast('Did a TaskBell banner just appear', 'No');
    await window.toast('Do Not Disturb').waitFor();
    await dunst.received('This is how you hear');
    assert.equal(sandbox.exists('.bashrc'), false);
  });
});
