import assert from 'node:assert/strict';
import { bodyAbout } from '../../core/agents/own-prompts';
import { followUpBody } from '../../core/requests/follow-up';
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

  it("shows an edit's diff before it asks, and takes a next instruction", async () => {
    const { sandbox, terminal, agent } = await start();
    sandbox.writeConfig({ FOLLOW_UPS: '1' });
    const edit = agent.ask(draftOf(bodyAbout('Edit a.ts', { type: 'edit', content: '-old\n+new' }))).outcome;
    await terminal.waitFor('1 waiting');
    const next = agent.ask(draftOf(followUpBody('All tests pass.'))).outcome;
    await terminal.waitFor(/Ready for a next instruction\n +2\. Robot/);
    await terminal.submit('1');
    assert.match(await terminal.waitFor('Make this edit? yes, no'), /│ -old\n {2}│ \+new/);
    await terminal.submit('yes');
    await terminal.waitFor('#1: Approved');
    await terminal.submit('2');
    await terminal.waitFor('do next?');
    await terminal.submit('Open a pull request');
    await terminal.waitFor('#2: Answered in the terminal, sent to the agent');
    assert.equal((await edit).status, 'approved');
    assert.deepEqual(await next, {
      status: 'answered',
      answers: [['Open a pull request']],
      surface: 'terminal',
      delivery: 'sent',
    });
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
