import assert from 'node:assert/strict';
import { approvalOf, draftOf, yesOrNo } from '../rig/fake-hub';
import { hubClient, sitAtDesk } from '../rig/hub-client';
import { needs } from '../rig/programs';
import { createSandbox, TASKBELL } from '../rig/sandbox';
import { openTerminal } from '../rig/tmux';

describe('taskbell inbox on a terminal', function () {
  this.timeout(60_000);
  needs('tmux');

  async function start() {
    const sandbox = await createSandbox();
    const terminal = await openTerminal(sandbox, [process.execPath, TASKBELL, 'inbox']);
    await terminal.waitFor('nothing is waiting');
    return { sandbox, terminal, agent: hubClient(sandbox) };
  }

  it('shows requests as they come, and answers, approves and denies them', async () => {
    const { terminal, agent } = await start();
    const outcomes = [yesOrNo(), approvalOf('cd web\nrm -rf src'), approvalOf()].map(
      (body) => agent.ask(draftOf(body)).outcome,
    );
    await terminal.waitFor('3 waiting');
    await terminal.submit('2');
    assert.match(
      await terminal.waitFor('Run it?'),
      /│ cd web\n {2}│ rm -rf src\n\nThis command of 2 lines deletes src\//,
    );
    await terminal.submit('yes');
    await terminal.waitFor('#2: Approved in the terminal');
    await terminal.submit('3');
    await terminal.waitFor('Run it?');
    await terminal.submit('No, use git rm');
    await terminal.waitFor('#3: Denied');
    await terminal.press('Enter');
    await terminal.waitFor('2. No');
    await terminal.submit('2');
    assert.deepEqual(await Promise.all(outcomes), [
      { status: 'answered', answers: [['No']], surface: 'terminal' },
      { status: 'approved', scope: 'once', surface: 'terminal' },
      { status: 'denied', reason: 'use git rm', surface: 'terminal' },
    ]);
    await terminal.waitFor('q to quit');
    await terminal.type('q');
    await terminal.press('Enter');
    assert.equal(await terminal.exitCode(), 0);
  });

  it('says who won, and gives a half-typed yes to no other request', async () => {
    const { sandbox, terminal, agent } = await start();
    const [first, second] = [draftOf(approvalOf()), draftOf(approvalOf('rm -rf docs'))];
    const askings = [agent.ask(first), agent.ask(second)];
    await terminal.waitFor('2 waiting');
    await terminal.press('Enter');
    await terminal.waitFor('Run it?');
    await terminal.type('yes');
    await terminal.waitFor('reason: yes');
    await sitAtDesk(sandbox).answer(first.id, { status: 'denied' });
    await terminal.waitFor('#1: Denied in the editor');
    await terminal.press('Enter');
    assert.match(await terminal.waitFor('Run it?'), /rm -rf docs[^]*reason:\n/);
    askings[1]!.withdraw('done');
    assert.equal((await askings[1]!.outcome).status, 'withdrawn');
  });
});
