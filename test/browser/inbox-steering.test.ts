import assert from 'node:assert/strict';
import { bodyAbout } from '../../core/agents/own-prompts';
import { followUpBody } from '../../core/requests/follow-up';
import { startBrowser } from '../rig/browser';
import { ORIGIN } from '../rig/fake-hub';
import { needs } from '../rig/programs';
import { openInbox } from './inbox-page';

describe('steering from the inbox in a browser', () => {
  needs('chromium');

  it('shows an edit and a plan whole above their buttons, and takes a next instruction', async () => {
    const inbox = await openInbox(await startBrowser());
    const diff = '@@ one match @@\n-\treturn total;\n+\treturn round(total * (1 + tax));';
    const steps =
      '# Add tax to the cart\n\n1. Read the rate from <b>settings</b>\n2. Round once, at the end\n3. Add tests';
    const edit = await inbox.show(bodyAbout('Edit src/cart.ts', { type: 'edit', content: diff }));
    const plan = await inbox.show(bodyAbout('Plan', { type: 'plan', content: steps }, 'ends plan mode'));
    const next = {
      id: 'followup1',
      origin: ORIGIN,
      body: followUpBody('All 42 tests pass.'),
      createdAt: 0,
      expiresAt: 9e9,
    };
    await inbox.update({ followUps: [next] });
    await inbox.pass(1000);

    assert.equal(await inbox.card(edit).locator('.content').textContent(), diff);
    assert.equal(await inbox.card(plan).locator('.content').textContent(), steps);
    assert.equal(await inbox.page.getByRole('button', { name: 'This session' }).count(), 0);
    assert.equal(await inbox.page.locator('.card').last().getAttribute('id'), next.id);

    await inbox.card(next).getByLabel('Type the next instruction').fill('Open a pull request');
    await inbox.button(next, 'Send').click();
    await inbox.button(plan, 'Send back with a comment…').click();
    await inbox.card(plan).getByLabel('Reason for the denial').fill('Skip step 2');
    await inbox.button(plan, 'Send back').click();
    assert.deepEqual(await inbox.answers(), [
      [next.id, { status: 'answered', answers: [['Open a pull request']] }],
      [plan.id, { status: 'denied', reason: 'Skip step 2' }],
    ]);
  });
});
