import assert from 'node:assert/strict';
import type { Browser } from 'playwright-core';
import { questionBody } from '../../core/requests/questions';
import { startBrowser } from '../rig/browser';
import { approvalOf, yesOrNo } from '../rig/fake-hub';
import { needs } from '../rig/programs';
import { type InboxPage, openInbox } from './inbox-page';

const APPROVED = { status: 'approved', scope: 'once' } as const;
const FREE_TEXT = questionBody([{ question: 'Name the branch' }]);
const THREE = questionBody([
  { question: 'Which database?', options: ['Postgres', 'SQLite'], allowFreeText: true },
  { question: 'Which checks?', options: ['Lint', 'Tests', 'Build'], multiSelect: true, allowFreeText: true },
  { question: 'Name the branch' },
]);

describe('the inbox in a browser', () => {
  needs('chromium');
  let browser: Browser;
  let inbox: InboxPage;
  before(async () => {
    browser = await startBrowser();
  });
  beforeEach(async () => {
    inbox = await openInbox(browser);
  });

  describe('answering', () => {
    it('says who asks and counts down by the clock of the extension', async () => {
      const request = await inbox.show(yesOrNo());
      const header = inbox.card(request).locator('header');
      assert.match(await header.innerText(), /shop main\s+Robot\s+10 min left/);
      await inbox.pass(568_000);
      await inbox.pass(1000);
      assert.match(await header.innerText(), /\b3[01] s left/);
    });

    it('takes one click for a single choice, and sends a double click once', async () => {
      const request = await inbox.show(yesOrNo());
      await inbox.button(request, 'No').dblclick();
      assert.deepEqual(await inbox.answers(), [[request.id, { status: 'answered', answers: [['No']] }]]);
    });

    it('takes several questions from the keyboard alone, and points at the one that is missing', async () => {
      const request = await inbox.show(THREE);
      await inbox.post({ type: 'focus', id: request.id });
      await inbox.press('Tab', 'ArrowDown', 'Tab', 'Tab', 'Space', 'Tab', 'Tab', 'Space', 'Tab');
      await inbox.page.keyboard.type('Fuzz');
      await inbox.press('Control+Enter');
      const third = inbox.page.getByRole('group', { name: 'Name the branch' });
      assert.equal(await third.getByRole('alert').innerText(), 'This question needs an answer.');
      assert.deepEqual(await inbox.answers(), []);

      await inbox.page.keyboard.type(' fix/cart ');
      await inbox.press('Control+Enter');
      const answers = [['SQLite'], ['Lint', 'Build', 'Fuzz'], ['fix/cart']];
      assert.deepEqual(await inbox.answers(), [[request.id, { status: 'answered', answers }]]);
    });

    it('lets typed text replace a picked option', async () => {
      const request = await inbox.show(THREE);
      await inbox.page.getByLabel('Postgres').check();
      await inbox.page.getByLabel('Or type your own answer').fill('MySQL');
      assert.equal(await inbox.page.getByLabel('Postgres').isChecked(), false);
      await inbox.page.getByLabel('Tests').check();
      await inbox.page.getByLabel('Type your answer').fill('x');
      await inbox.button(request, 'Send').click();
      assert.deepEqual((await inbox.answers())[0]![1], { status: 'answered', answers: [['MySQL'], ['Tests'], ['x']] });
    });

    it('approves, grants, denies, denies with a reason and dismisses', async () => {
      const requests = await inbox.arrive(approvalOf(), approvalOf(), approvalOf(), approvalOf(), yesOrNo());
      await inbox.pass(1000);
      for (const [index, name] of ['Approve', 'This session', 'Deny', 'Deny with a reason…'].entries()) {
        await inbox.button(requests[index]!, name).click();
      }
      await inbox.page.keyboard.type('approve');
      await inbox.pass(1000);
      await inbox.press('Control+Enter');
      await inbox.button(requests[4]!, 'Dismiss').click();
      assert.deepEqual(
        (await inbox.answers()).map(([, answer]) => JSON.stringify(answer)),
        [
          APPROVED,
          { status: 'approved', scope: 'session' },
          { status: 'denied' },
          { status: 'denied', reason: 'approve' },
          { status: 'dismissed' },
        ].map((answer) => JSON.stringify(answer)),
      );
    });

    it('keeps the text and allows another try when an answer is refused', async () => {
      const request = await inbox.show(FREE_TEXT);
      await inbox.page.getByRole('textbox').fill('main');
      await inbox.button(request, 'Send').click();
      await inbox.post({
        type: 'receipt',
        id: request.id,
        receipt: { result: 'refused', problem: 'The disk is full.' },
      });
      assert.equal(await inbox.page.getByRole('alert').innerText(), 'The disk is full.');
      await inbox.button(request, 'Send').click();
      assert.deepEqual((await inbox.answers())[1]![1], { status: 'answered', answers: [['main']] });
    });
  });

  describe('guards', () => {
    it('disables a new card visibly, and ignores a press that began under the guard', async () => {
      const [request] = await inbox.arrive(approvalOf());
      const approve = inbox.button(request!, 'Approve');
      assert.equal(await approve.isDisabled(), true);
      assert.equal(await approve.evaluate((button) => getComputedStyle(button).opacity), '0.4');
      await inbox.aimAt(request!, 'Approve');
      await inbox.clickInPlace();
      await approve.press('Enter');
      await inbox.page.mouse.down();
      await inbox.pass(1000);
      await inbox.page.mouse.up();
      assert.deepEqual(await inbox.answers(), []);
      await inbox.clickInPlace();
      assert.deepEqual(await inbox.answers(), [[request!.id, APPROVED]]);
    });

    it('gives no click to a card that slides under the pointer', async () => {
      const first = await inbox.show(approvalOf('rm -rf build'));
      const second = await inbox.show(approvalOf('rm -rf src'));
      const aim = await inbox.aimAt(first, 'Approve');
      await inbox.close(first, { ...APPROVED, surface: 'phone' });
      const { x, y } = (await inbox.button(second, 'Approve').boundingBox())!;
      assert.deepEqual({ x, y }, aim);
      await inbox.clickInPlace();
      assert.deepEqual(await inbox.answers(), []);
    });

    it('guards the cards that slide down when the end of a scrolled list closes', async () => {
      const requests = await inbox.arrive(...Array.from({ length: 12 }, () => approvalOf()));
      await inbox.pass(1000);
      await inbox.page.evaluate(() => scrollTo(0, document.body.scrollHeight));
      await inbox.close(requests[11]!, { status: 'expired' });
      assert.equal(await inbox.button(requests[10]!, 'Approve').isDisabled(), true);
    });

    it('leaves a card usable, and focused, while others arrive below it', async () => {
      const request = await inbox.show(FREE_TEXT);
      await inbox.page.getByRole('textbox').pressSequentially('fix/');
      await inbox.arrive(approvalOf(), FREE_TEXT);
      await inbox.page.keyboard.type('cart');
      await inbox.press('Control+Enter');
      assert.deepEqual(await inbox.answers(), [[request.id, { status: 'answered', answers: [['fix/cart']] }]]);
    });

    it('moves the focus to the next card, where Enter and Space do nothing', async () => {
      const first = await inbox.show(approvalOf());
      const second = await inbox.show(approvalOf());
      const third = await inbox.show(approvalOf());
      await inbox.button(first, 'Approve').press('Enter');
      await inbox.close(first, { ...APPROVED, surface: 'editor' });
      await inbox.pass(1000);
      await inbox.press('Enter', 'Space', 'Control+Enter');
      assert.equal(await inbox.focusedId(), second.id);
      assert.deepEqual(await inbox.answers(), [[first.id, APPROVED]]);
      await inbox.press('ArrowDown');
      assert.equal(await inbox.focusedId(), third.id);
    });

    it('does not take a held key for a press', async () => {
      const [request] = await inbox.arrive(approvalOf());
      await inbox.button(request!, 'Approve').focus();
      await inbox.page.keyboard.down('Enter');
      await inbox.pass(1000);
      await inbox.page.keyboard.down('Enter');
      assert.deepEqual(await inbox.answers(), []);
    });

    it('ignores messages from another origin', async () => {
      const request = await inbox.show(yesOrNo());
      await inbox.post({ type: 'focus', id: request.id }, 'http://127.0.0.1');
      assert.equal(await inbox.focusedId(), '');
    });
  });

  describe('drafts and outcomes', () => {
    it('keeps a half-made answer while the view is hidden and while the hub is away', async () => {
      await inbox.show(THREE);
      await inbox.page.getByLabel('Lint').check();
      await inbox.page.getByLabel('Type your answer').fill('fix/ca');
      await inbox.reload();
      const { open } = inbox.snapshot;
      await inbox.update({ open: [] }, { trouble: 'The hub did not start.' });
      assert.match(await inbox.page.getByRole('alert').innerText(), /The hub did not start/);
      await inbox.update({ open });
      assert.equal(await inbox.page.getByLabel('Lint').isChecked(), true);
      assert.equal(await inbox.page.getByLabel('Type your answer').inputValue(), 'fix/ca');
    });

    it('says who won in the place of a half-typed answer, and keeps the text until it is closed', async () => {
      const request = await inbox.show(FREE_TEXT);
      await inbox.page.getByRole('textbox').fill('my idea');
      await inbox.close(request, { status: 'answered', answers: [['theirs']], surface: 'phone' });
      assert.match(await inbox.card(request).innerText(), /Answered from the phone[^]*theirs[^]*not sent:\s+my idea/);
      await inbox.button(request, 'Close').click();
      await inbox.card(request).waitFor({ state: 'detached' });
      assert.match(await inbox.page.getByRole('listitem').innerText(), /Answered from the phone: theirs/);
      assert.equal(await inbox.page.evaluate('sessionStorage.state'), '{}');
    });

    it('does not call an answer unsent when the view was hidden before its receipt came', async () => {
      const request = await inbox.show(FREE_TEXT);
      await inbox.page.getByRole('textbox').fill('main');
      await inbox.button(request, 'Send').click();
      await inbox.reload();
      await inbox.close(request, { status: 'answered', answers: [['main']], surface: 'editor' });
      assert.equal(await inbox.card(request).count(), 0);
    });

    it('tells a late click that it was late', async () => {
      const request = await inbox.show(approvalOf());
      await inbox.button(request, 'Approve').click();
      const outcome = { status: 'denied', surface: 'phone' } as const;
      await inbox.close(request, outcome);
      await inbox.post({ type: 'receipt', id: request.id, receipt: { result: 'late', outcome } });
      assert.equal(await inbox.page.getByRole('alert').innerText(), 'Already answered. Denied from the phone.');
    });

    it('shows a failed push with its cause', async () => {
      const request = await inbox.show(yesOrNo());
      const pushes = { [request.id]: { state: 'failed', cause: 'The server refused the token.' } } as const;
      await inbox.update({ phone: { state: 'failed', detail: '', pushes } });
      assert.match(await inbox.card(request).innerText(), /Not sent to your phone: The server refused the token\./);
    });

    it('names each card and announces arrivals to a screen reader', async () => {
      await inbox.update();
      await inbox.show(yesOrNo());
      await inbox.page.getByRole('article', { name: /shop main.*Robot.*Ship it\?/ }).waitFor();
      assert.equal(
        await inbox.page.getByRole('status').textContent(),
        'New request from Robot · shop (main): Ship it?',
      );
    });

    it('offers set-up until that is done', async () => {
      await inbox.update({}, { isSetUp: false });
      await inbox.page.getByRole('button', { name: 'Set Up TaskBell' }).click();
      assert.deepEqual(await inbox.posted(), [{ type: 'ready' }, { type: 'run', command: 'setUp' }]);
    });
  });

  describe('agent text', () => {
    it('stays text wherever it is shown', async () => {
      const markup = '<img src=x onerror=alert(1)><a href="command:x">a</a>';
      const request = await inbox.show(questionBody([{ question: markup, options: [markup] }], markup));
      assert.equal((await inbox.card(request).innerText()).split(markup).length - 1, 3);
      await inbox.show(approvalOf(markup));
      await inbox.close(request, { status: 'answered', answers: [[markup]], surface: 'phone' });
      assert.equal(await inbox.page.locator('.command').innerText(), markup);
      assert.equal((await inbox.page.getByRole('listitem').innerText()).split(markup).length - 1, 2);
      assert.equal(await inbox.page.locator('img, a').count(), 0);
    });

    it('shows all of a long command above the buttons, with hidden characters spelled out', async () => {
      const request = await inbox.show(approvalOf(`ls ${'x'.repeat(3000)}${'\n'.repeat(200)}rm\u202e\r -rf ~`));
      const command = inbox.card(request).locator('pre');
      assert.ok((await command.textContent())!.endsWith('\nrm⟨U+202E⟩⟨U+000D⟩ -rf ~'));
      const isClipped = (box: Element) => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth;
      assert.equal(await command.evaluate(isClipped), false);
      const { y, height } = (await command.boundingBox())!;
      assert.ok((await inbox.button(request, 'Approve').boundingBox())!.y > y + height);
    });

    it('colours a diff', async () => {
      await inbox.show(questionBody([{ question: 'Apply?' }], '@@ -1 +1 @@\n-old\n+new\n same'));
      assert.deepEqual(await inbox.page.locator('.removed, .added').allTextContents(), ['-old\n', '+new\n']);
    });
  });

  it('touches no other card of 200 for a key press or an arrival', async () => {
    const requests = await inbox.arrive(...Array.from({ length: 200 }, () => FREE_TEXT));
    await inbox.pass(1000);
    await inbox.page.evaluate(`touched = new Set();
      new MutationObserver((changes) => changes.forEach(({ target }) => touched.add(target.closest?.('.card')?.id)))
        .observe(document.body, { subtree: true, attributes: true, childList: true });`);
    await inbox.card(requests[100]!).getByRole('textbox').pressSequentially('abc');
    await inbox.press('Control+Enter');
    const [last] = await inbox.arrive(yesOrNo());
    await inbox.pass(1000);
    assert.equal(await inbox.page.getByRole('article').count(), 201);
    assert.deepEqual(await inbox.page.evaluate('[...touched].filter(Boolean)'), [requests[100]!.id, last!.id]);
  });
});
