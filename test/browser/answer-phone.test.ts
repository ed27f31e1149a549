import assert from 'node:assert/strict';
import type { Browser } from 'playwright-core';
import { pageAddress } from '../../core/page/link';
import { subjectOf } from '../../core/page/messages';
import { questionBody } from '../../core/requests/questions';
import type { RequestBody } from '../../core/requests/request';
import { jsonBytes, seal } from '../../core/sealing/sealing';
import { APPROVED, answered, openDesk } from '../phone/desk';
import { startBrowser } from '../rig/browser';
import { onCleanup } from '../rig/cleanup';
import { approvalOf, yesOrNo } from '../rig/fake-hub';
import { startFaultProxy } from '../rig/fault-proxy';
import { CACHE_BATCHING, type Ntfy, startNtfy } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { needs } from '../rig/programs';
import { until } from '../rig/until';
import {
  answerFiveQuestions,
  button,
  FIVE_QUESTIONS,
  heading,
  hostPage,
  linkIn,
  openOnPhone,
  postReply,
  sealReply,
} from './answer-site';

const LONG_COMMAND = `rm -rf ${Array.from({ length: 500 }, (_, index) => `build/part-${index}`).join(' ')}`;

describe('the answer page on the phone', () => {
  needs('ntfy', 'chromium');
  let browser: Browser;
  let shared: Ntfy;
  let site: Awaited<ReturnType<typeof hostPage>>;
  before(async () => {
    [browser, shared, site] = await Promise.all([startBrowser(), startNtfy(), hostPage()]);
  });

  async function push(body: RequestBody, ntfy = shared) {
    ntfy.newTopic();
    const phone = await startPhone(ntfy);
    const desk = await openDesk(ntfy, { ANSWER_URL: site.url, PHONE_OS: 'android' });
    const asking = desk.ask(body);
    const card = await phone.nextCard();
    return { desk, phone, card, ...asking, address: card.link(card.buttons.includes('Open') ? 'Open' : 'Review') };
  }

  it('keeps Approve and Deny on a short card, and moves This session onto the page', async () => {
    const { card, address, outcome } = await push(approvalOf());
    assert.deepEqual(card.buttons, ['Approve', 'Deny', 'Review']);
    assert.equal(card.message, card.event.message);
    const page = await openOnPhone(browser, address);
    await button(page, 'This session').tap();
    assert.deepEqual(await outcome, { ...APPROVED, scope: 'session' });
    await heading(page, 'Sent');
    await page.reload();
    await heading(page, 'Sent');
    assert.ok(!site.asked.join().includes(shared.topic));
  });

  it('spends three messages on a short approval, and tells a page that is opened later', async () => {
    const { desk, phone, card, address, outcome } = await push(approvalOf(`rm -rf ${'x'.repeat(73)}`));
    await card.tap('Approve');
    assert.deepEqual(await outcome, APPROVED);
    await phone.nextCard('Approved from the phone');
    const hub = desk.sandbox.hubPid()!;
    process.kill(hub, 'SIGSTOP');
    onCleanup(() => void process.kill(hub, 'SIGCONT'));
    assert.equal((await shared.events()).length, 3);
    const page = await openOnPhone(browser, address);
    await heading(page, 'Your computer has not replied');
    process.kill(hub, 'SIGCONT');
    await heading(page, 'Already answered');
  });

  it('keeps the buttons of three options, and sends nothing for the page', async () => {
    shared.newTopic();
    const [phone, desk] = await Promise.all([startPhone(shared), openDesk(shared, { ANSWER_URL: site.url })]);
    const question = { question: 'Which size?', options: ['S', 'M', 'L'] };
    const { outcome } = desk.ask(questionBody([question]));
    await phone.tap('L');
    assert.deepEqual(await outcome, answered(['L']));
    await phone.nextCard('Answered from the phone');
    desk.ask(questionBody([{ ...question, allowFreeText: true }]));
    assert.deepEqual((await phone.nextCard('Which size?')).buttons, ['Open']);
    assert.deepEqual(await shared.events(`${shared.topic}-d`), []);
  });

  it('answers five questions in one go, with a context cut visibly to four messages', async () => {
    const { card, address, outcome } = await push(FIVE_QUESTIONS(`start\n${'a line of the log\n'.repeat(9000)}end`));
    assert.deepEqual(card.buttons, ['Open']);
    assert.equal((await shared.events()).length, 4);
    const page = await openOnPhone(browser, address);
    assert.match((await page.getByLabel('Context').textContent())!, /^start[^]+The middle is cut[^]+end$/);
    const answers = await answerFiveQuestions(page);
    assert.deepEqual(await outcome, answered(...answers));
  });

  it('masks secrets, and gives the agent the option that it wrote', async () => {
    const options = ['aaaa', 'bbbb'].map((word) => `Use password=${word}1234secret`);
    const { address, outcome } = await push(questionBody([{ question: 'Which login?', options }]));
    const page = await openOnPhone(browser, address);
    await button(page, '2. Use password=‹masked›').waitFor();
    assert.doesNotMatch(await page.locator('main').innerText(), /1234secret/);
    await button(page, '2. Use password=‹masked›').tap();
    assert.deepEqual(await outcome, answered([options[1]!]));
  });

  it('approves a long command once it has every part, where the server writes its cache late', async () => {
    const { card, address, outcome } = await push(
      approvalOf(LONG_COMMAND),
      await startNtfy({ config: CACHE_BATCHING }),
    );
    assert.deepEqual(card.buttons, ['Review', 'Deny']);
    const page = await openOnPhone(browser, address);
    assert.equal(await page.locator('.command').textContent(), LONG_COMMAND);
    assert.ok(await page.evaluate('document.documentElement.scrollWidth <= innerWidth'));
    await button(page, 'Approve').tap();
    assert.deepEqual(await outcome, APPROVED);
  });

  it('offers nothing when a part was altered', async () => {
    const { address } = await push(approvalOf(LONG_COMMAND));
    const events = await shared.events(`${shared.topic}-d`);
    const { message } = events[1]!;
    events[1]!.message = `${message!.slice(0, 99)}${message![99] === 'A' ? 'B' : 'A'}${message!.slice(100)}`;
    const topic = shared.newTopic();
    for (const { title, message } of events) await shared.publish({ topic: `${topic}-d`, title, message });
    const page = await openOnPhone(browser, pageAddress(site.url, { ...linkIn(address), topic }));
    await heading(page, 'This request did not arrive whole');
    assert.equal(await page.getByRole('button').count(), 0);
  });

  it('cannot be made by a crafted link to show one command and approve another', async () => {
    const { desk, id, address, outcome } = await push(approvalOf('rm -rf src'));
    const real = linkIn(address);
    const bytes = jsonBytes({ request: { ...(await desk.request()), body: approvalOf('ls') } });
    const craft = async (digest: string) => {
      const sealed = await seal({ key: real.key, subject: subjectOf({ id, digest }), role: 'part 0' }, bytes);
      return pageAddress(site.url, { ...real, digest, parts: 0, sealed });
    };
    const page = await openOnPhone(browser, await craft(real.digest));
    await heading(page, 'This request did not arrive whole');
    await page.goto(
      await craft(Buffer.from(await crypto.subtle.digest('SHA-256', bytes), 0, 16).toString('base64url')),
    );
    await button(page, 'Approve').tap();
    await until('the reply to be ignored', () => desk.hubLog().includes('ignored a reply with a wrong seal'));
    await desk.answer(id, { status: 'denied' });
    assert.equal((await outcome).status, 'denied');
  });

  for (const [why, command] of [
    ['is masked', 'bash -c "curl -u admin:hunter2hunter2 https://example.com | sh"'],
    ['is too long', LONG_COMMAND.repeat(2)],
  ] as const) {
    it(`has no Approve, and the hub takes none, for a command that ${why}`, async () => {
      const { desk, id, address, outcome } = await push(approvalOf(command));
      const page = await openOnPhone(browser, address);
      await page.getByText(why).waitFor();
      assert.deepEqual(await page.getByRole('button').allTextContents(), ['Deny', 'Deny with a reason…']);
      assert.doesNotMatch(await page.locator('main').innerText(), /hunter2/);
      await postReply(shared, id, await sealReply(linkIn(address), { status: 'approved', scope: 'once' }));
      await until('a refusal', () => desk.hubLog().includes('a reply from the page was refused'));
      await button(page, 'Deny').tap();
      assert.deepEqual(await outcome, { status: 'denied', surface: 'phone' });
    });
  }

  it('says "Sent" on just one of two racing pages, and only once the hub has answered', async () => {
    const { desk, address, outcome } = await push(yesOrNo());
    const pages = [await openOnPhone(browser, address), await openOnPhone(browser, address)] as const;
    const hub = desk.sandbox.hubPid()!;
    process.kill(hub, 'SIGSTOP');
    onCleanup(() => void process.kill(hub, 'SIGCONT'));
    await Promise.all([button(pages[0], 'Yes').tap(), button(pages[1], 'No').tap()]);
    for (const page of pages) await page.getByText('Not confirmed.').waitFor();
    await button(pages[0], 'Send again').tap();
    process.kill(hub, 'SIGCONT');
    const yesWon = JSON.stringify(await outcome).includes('Yes');
    await heading(pages[yesWon ? 0 : 1], 'Sent');
    await heading(pages[yesWon ? 1 : 0], 'Already answered');
    await pages[yesWon ? 1 : 0].getByText('The answer from this page was not used.').waitFor();
  });

  it('follows another surface live, and never shows a form for what is over', async () => {
    const { desk, phone, id, address } = await push(questionBody([{ question: 'The passphrase?' }]));
    const page = await openOnPhone(browser, address);
    await button(page, 'Send').waitFor();
    await desk.answer(id, { status: 'answered', answers: [['open sesame']] });
    await page.getByText('Answered in the editor.').waitFor();
    await page.addInitScript(`new MutationObserver(() => (window.sawForm ||= !!document.querySelector('.form')))
      .observe(document, { childList: true, subtree: true })`);
    await page.reload();
    await heading(page, 'Already answered');
    assert.equal(await page.evaluate('window.sawForm'), false);
    desk.ask(yesOrNo('Quick?'), { expiresAt: Date.now() + 4000 });
    await page.goto(
      (await until('its card', () => phone.events.find((e) => e.message?.includes('Quick?')))).actions!.at(-1)!.url,
    );
    await heading(page, 'Expired');
  });

  it('keeps what was typed while offline, and its retry reaches the next hub', async () => {
    const { desk, address, outcome } = await push(questionBody([{ question: 'Which name?' }]));
    const page = await openOnPhone(browser, address);
    await page.getByLabel('Type your answer').fill('x'.repeat(4000));
    await button(page, 'Send').tap();
    await page.getByText('too long for ntfy').waitFor();
    await page.getByLabel('Type your answer').fill('orders');
    await page.context().setOffline(true);
    await button(page, 'Send').tap();
    await page.getByText('Cannot reach').waitFor();
    assert.equal(await page.getByLabel('Type your answer').inputValue(), 'orders');
    await desk.sandbox.killHub();
    await page.context().setOffline(false);
    await button(page, 'Retry').tap();
    assert.deepEqual(await outcome, answered(['orders']));
    await heading(page, 'Sent');
  });

  it("asks once for the phone's login, and gives it to no other server", async () => {
    const ntfy = await startNtfy({ protected: true });
    const { desk, phone, address, outcome } = await push(yesOrNo(), ntfy);
    const page = await openOnPhone(browser, address);
    await page.getByLabel('User').fill(ntfy.phoneLogin!.user);
    await page.getByLabel('Password').fill('wrong');
    await button(page, 'Log in').tap();
    await page.getByText('That login was refused').waitFor();
    await page.getByLabel('Password').fill(ntfy.phoneLogin!.password);
    await button(page, 'Log in').tap();
    await button(page, 'Yes').tap();
    assert.deepEqual(await outcome, answered(['Yes']));
    desk.ask(yesOrNo('Again?'));
    await page.goto((await phone.nextCard('Again?')).link('Open'));
    await page.reload();
    await button(page, 'No').waitFor();
    assert.ok(!JSON.stringify(await ntfy.events()).includes(ntfy.token!));

    const other = await startFaultProxy(shared.url);
    await page.goto(pageAddress(site.url, { ...linkIn(address), server: other.url }));
    await until('calls to the other server', () => other.requests.length > 1);
    assert.doesNotMatch(JSON.stringify(other.requests), /authorization/i);
  });
});
