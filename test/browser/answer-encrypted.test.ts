import assert from 'node:assert/strict';
import type { Browser } from 'playwright-core';
import { bodyAbout } from '../../core/agents/own-prompts';
import { buttonBody } from '../../core/phone/taps';
import { followUpBody } from '../../core/requests/follow-up';
import { pingContent } from '../../core/requests/ping-content';
import { randomText } from '../../core/sealing/sealing';
import { APPROVED, answered, openDesk } from '../phone/desk';
import { startBrowser } from '../rig/browser';
import { approvalOf, draftOf, yesOrNo } from '../rig/fake-hub';
import { startFaultProxy } from '../rig/fault-proxy';
import { type Ntfy, startNtfy } from '../rig/ntfy';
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

describe('encryption', () => {
  needs('ntfy', 'chromium');
  let browser: Browser;
  let ntfy: Ntfy;
  let site: Awaited<ReturnType<typeof hostPage>>;
  before(async () => {
    [browser, ntfy, site] = await Promise.all([startBrowser(), startNtfy(), hostPage()]);
  });
  beforeEach(() => void ntfy.newTopic());

  async function pair() {
    const tap = await startFaultProxy(ntfy.url);
    const desk = await openDesk(ntfy, { NTFY_SERVER: tap.url, ANSWER_URL: site.url, ENCRYPT: 1, PHONE_OS: 'android' });
    const keyLink = async (...flags: string[]) =>
      /http\S+#k\.\S+/.exec((await desk.sandbox.taskbell(['pair', ...flags])).stdout)![0];
    const link = await keyLink();
    const page = await openOnPhone(browser, link);
    await heading(page, 'This browser is paired');
    assert.equal(page.url(), site.url);
    const phone = await startPhone(ntfy);
    const needsYou = async () => (await phone.nextCard('An agent needs you.')).link('Open');
    return { tap, desk, page, phone, needsYou, keyLink, link, key: link.slice(-43) };
  }

  it('carries an edit and a follow-up, and shows whether the agent took the answer', async () => {
    const { desk, page, phone, needsYou } = await pair();
    const call = { key: 'edit', dialog: 'racing' } as const;
    desk.ask(bodyAbout('Edit a.ts', { type: 'edit', content: '+secret-plans' }), { call });
    await page.goto(await needsYou());
    await page.getByText('+secret-plans').waitFor();
    await button(page, 'Approve').click();
    await page.getByText('only if the agent was still asking').waitFor();
    assert.equal(await page.locator('.mark.good').count(), 0);
    await desk.agent.call('fate', { source: desk.source, key: call.key, fate: 'ran' });
    await page.getByText('the agent took it').waitFor();

    desk.sandbox.writeConfig({ FOLLOW_UPS: '1' });
    const report = { source: desk.source, overrides: {} };
    const followUp = draftOf(followUpBody('Tests pass.'), { source: desk.source });
    await desk.agent.call('report', { ...report, event: { type: 'finished', message: '', background: [] }, followUp });
    await page.goto((await phone.nextCard('An agent has finished.')).link('Open'));
    await page.getByLabel('Type the next instruction').fill('Ship it');
    await button(page, 'Send').click();
    await page.getByText('Answered from the phone, sent').waitFor();
    await desk.agent.call('report', { ...report, event: { type: 'ended' } });
    await heading(page, 'Not delivered');
    assert.doesNotMatch(JSON.stringify(phone.events), /secret-plans|Tests pass|Ship it/);
  });

  it('shows ntfy nothing of requests, answers, outcomes or pings, and no one the key', async () => {
    const { tap, desk, page, phone, needsYou, key } = await pair();
    const who = { agentName: 'Marvin', sessionTitle: 'Payroll rewrite', cwd: `${desk.sandbox.root}/skunkworks` };
    const approval = desk.ask(approvalOf('terraform destroy'), {}, who);
    await page.goto(await needsYou());
    await page.getByText('terraform destroy').waitFor();
    await button(page, 'Deny with a reason…').tap();
    await page.getByLabel('Reason for the denial').fill('wrong workspace');
    await button(page, 'Send denial').tap();
    assert.deepEqual(await approval.outcome, { status: 'denied', reason: 'wrong workspace', surface: 'phone' });
    await heading(page, 'Sent');
    await page.goto((await phone.nextCard('no longer needs you')).link('Open'));
    await heading(page, 'Denied from the phone · skunkworks');

    const questions = desk.ask(FIVE_QUESTIONS('salaries '.repeat(900)), {}, who);
    await page.goto(await needsYou());
    assert.deepEqual(answered(...(await answerFiveQuestions(page))), await questions.outcome);
    await heading(page, 'Sent');

    for (const [event, says] of [
      ['done', 'An agent has finished.'],
      ['error', 'An agent needs you.'],
    ] as const) {
      const ping = pingContent(event, `Migrated the ledger (${event}). ${'More words. '.repeat(300)}`);
      await desk.agent.call('ping', { ...ping, source: { ...desk.source, ...who }, overrides: {}, immediate: true });
      const card = await phone.nextCard(says);
      assert.equal(card.text, `TaskBell\n${says}`);
      await page.goto(card.link('Open'));
      await page.getByText(new RegExp(`Migrated the ledger \\(${event}\\)[^]+Marvin`)).waitFor();
    }

    const sent = JSON.stringify([tap.requests, await ntfy.events()]);
    const decoded = (sent.match(/[\w-]{16,}/g) ?? []).map((word) => Buffer.from(word, 'base64url').toString());
    const seen = `${sent} ${decoded.join(' ')}`;
    assert.ok(seen.includes('An agent needs you.') && seen.includes('sealed-for-hub'));
    const texts = `terraform deletes Marvin Payroll skunkworks workspace Denied denied Answered database Postgres SQLite
      salaries größe Migrated ledger`;
    for (const text of [...texts.split(/\s+/), key]) assert.ok(!seen.includes(text), `ntfy saw ${text}`);
    const doctor = await desk.sandbox.taskbell(['doctor']);
    assert.match(doctor.stdout, /ENCRYPT_KEY is set/);
    assert.ok(![site.asked, doctor.stdout, desk.hubLog()].join().includes(key));
  });

  it('ignores buttons, typed text, and replies that are forged, replayed or reflected', async () => {
    const { desk, page, phone, needsYou } = await pair();
    const first = desk.ask(approvalOf());
    await page.goto(await needsYou());
    await button(page, 'Approve').tap();
    assert.deepEqual(await first.outcome, APPROVED);
    await heading(page, 'Sent');

    const second = desk.ask(approvalOf());
    const address = await needsYou();
    await page.goto(address);
    const link = linkIn(address);
    const earlier = await ntfy.events(`${ntfy.topic}-d`);
    const approval = earlier.find(({ title }) => title!.startsWith('sealed-for-hub'))!.message!;
    const forged = await sealReply(link, { status: 'approved', scope: 'once' }, randomText(32));
    for (const message of [approval, link.sealed, forged]) await postReply(ntfy, second.id, message);
    await postReply(ntfy, first.id, approval);
    for (const { message } of earlier) {
      await ntfy.publish({ topic: `${ntfy.topic}-d`, title: `sealed-for-page-${second.id}`, message });
    }
    // Even a button with the right nonce, such as one from before ENCRYPT was turned on.
    const { nonce } = desk.hubRecord('requests', second.id);
    const tap = buttonBody(nonce, ntfy.topic, { id: second.id, step: 0, choice: 'approve' });
    await ntfy.publish({ topic: `${ntfy.topic}-r`, message: tap });
    await phone.type('no');

    const ignored = (what: string) => desk.hubLog().split(`ignored a ${what}`).length - 1;
    const counts = () => [ignored('reply with a wrong seal'), ignored('repeated reply'), ignored('reply in clear')];
    await until('all to be ignored', () => counts().join() === '3,1,2', { seen: counts });
    await button(page, 'Deny').tap();
    assert.deepEqual(await second.outcome, { status: 'denied', surface: 'phone' });
    await heading(page, 'Sent');
  });

  it('says how to pair a browser that has no key or another, and replaces a key only when told to', async () => {
    const { desk, page, needsYou, link } = await pair();
    desk.ask(yesOrNo());
    const address = await needsYou();
    const stranger = await openOnPhone(browser, address);
    await heading(stranger, 'This browser has no key');
    await stranger.getByText('taskbell pair').waitFor();
    await page.goto(link.slice(0, -43) + randomText(32));
    await heading(page, 'Replace this browser’s key?');
    await page.goto(address);
    await button(page, 'Yes').waitFor();
    await page.goto(link.slice(0, -43) + randomText(32));
    await button(page, 'Replace the key').tap();
    await page.goto(address);
    await heading(page, 'This browser’s key does not fit');
  });

  it('keeps its key until --rotate, and then asks an open request anew under the new one', async () => {
    const { desk, page, needsYou, keyLink, link, key } = await pair();
    const { outcome } = desk.ask(yesOrNo());
    await needsYou();
    assert.equal(await keyLink(), link);
    const rotated = await keyLink('--rotate');
    assert.ok(!rotated.includes(key));
    await page.goto(rotated);
    await heading(page, 'This browser is paired');
    await page.goto((await (await startPhone(ntfy, 'ios', linkIn(rotated).topic)).nextCard()).link('Open'));
    await button(page, 'No').tap();
    assert.deepEqual(await outcome, answered(['No']));
  });

  it('sends nothing without a page or a key, and says what to set', async () => {
    const desk = await openDesk(ntfy, { ENCRYPT: 1 });
    const { id } = desk.ask(yesOrNo());
    assert.match((await desk.pushIs(id, 'failed')).cause!, /set ANSWER_URL/);
    const pairing = await desk.sandbox.taskbell(['pair']);
    assert.deepEqual([pairing.code, /set ANSWER_URL/.test(pairing.stderr)], [2, true]);
    desk.sandbox.writeConfig({ ANSWER_URL: site.url });
    await desk.sees('the next step', ({ phone }) => phone.pushes[id]?.cause?.includes('taskbell pair'));
    assert.deepEqual(await ntfy.events(), []);
  });
});
