import assert from 'node:assert/strict';
import { questionBody } from '../../core/requests/questions';
import { approvalOf, yesOrNo } from '../rig/fake-hub';
import { type Ntfy, startNtfy } from '../rig/ntfy';
import { type Card, type Phone, startPhone } from '../rig/phone';
import { needs } from '../rig/programs';
import { APPROVED, answered, codeOn, openDesk, titled } from './desk';

const free = (question: string) => questionBody([{ question }]);
const bodyOf = (card: Card, label: string) => card.event.actions!.find((action) => action.label === label)!.body!;

describe('replies from the phone', () => {
  needs('ntfy');
  let ntfy: Ntfy;
  let phone: Phone;
  let desk: Awaited<ReturnType<typeof openDesk>>;
  before(async () => {
    ntfy = await startNtfy();
  });
  beforeEach(async () => {
    ntfy.newTopic();
    [desk, phone] = await Promise.all([openDesk(ntfy, { PHONE_OS: 'android' }), startPhone(ntfy)]);
  });
  const post = (message: string, suffix = '-r') => ntfy.publish({ topic: ntfy.topic + suffix, message });

  it('takes text without a code only for the one open card', async () => {
    const first = desk.ask(free('Name the branch'));
    await phone.nextCard('Name the branch');
    await phone.type('x86 fixes');
    assert.deepEqual(await first.outcome, answered(['x86 fixes']));

    const second = desk.ask(free('Name the tag'));
    const card = await phone.nextCard('Name the tag');
    await phone.type('meant for the branch');
    await phone.nextCard('more than one card');
    await phone.type(`${codeOn(card)}: v2`);
    assert.deepEqual(await second.outcome, answered(['v2']));
  });

  it('never approves by text, and denies with a reason', async () => {
    const asking = desk.ask(approvalOf());
    const card = await phone.nextCard('rm -rf src');
    for (const text of [
      'yes',
      'Approve',
      `${codeOn(card)} approve`,
      'wait, let me check',
      'nothing',
      bodyOf(card, 'Approve'),
    ]) {
      await phone.type(text);
    }
    await phone.type('No, use git clean');
    assert.deepEqual(await asking.outcome, { status: 'denied', reason: 'use git clean', surface: 'phone' });
    await phone.nextCard('Denied from the phone');
    assert.equal(titled(phone.events, 'Not answered yet').length, 3);
  });

  it('lets no nonce from a card without Approve approve', async () => {
    const commands = [
      `rm -rf ${'long '.repeat(30)}`,
      `rm -rf ${'x'.repeat(5000)}`,
      'TOKEN=abcd1234efgh5678; rm -rf "$TOKEN"',
    ];
    for (const command of commands) {
      const asking = desk.ask(approvalOf(command));
      const card = await phone.nextCard(({ buttons }) => buttons.includes('Deny'));
      assert.ok(!card.buttons.includes('Approve'));
      for (const choice of ['approve', 'session']) await post(bodyOf(card, 'Deny').replace('deny', choice));
      await card.tap('Deny');
      assert.equal((await asking.outcome).status, 'denied');
    }
  });

  it('keeps a double tap from answering the next question', async () => {
    const options = ['Yes', 'No'];
    const asking = desk.ask(
      questionBody([
        { question: 'One?', options },
        { question: 'Two?', options },
      ]),
    );
    const first = await phone.nextCard('One?');
    await Promise.all([first.tap('Yes'), first.tap('Yes')]);
    const second = await phone.nextCard(({ message, buttons }) => message.startsWith('Two?') && buttons.length > 0);
    await post(bodyOf(first, 'Yes').replace(' 0 0 ', ' 1 0 '));
    await second.tap('No');
    assert.deepEqual(await asking.outcome, answered(['Yes'], ['No']));
  });

  it('is not moved by junk on any topic', async () => {
    const asking = desk.ask(free('Say something'));
    const card = await phone.nextCard('Say something');
    for (const junk of [
      '{}',
      '\u{1F4A9}',
      'x'.repeat(4000),
      `${asking.id} 0 0 ${'A'.repeat(22)}`,
      `${asking.id} 9 __proto__ x`,
    ]) {
      await post(junk);
    }
    await phone.type('');
    await ntfy.publish({ title: 'Test', message: 'a test from the app' });
    await ntfy.publish({ tags: ['tb-zz', 'warning'], message: 'from another script' });
    await phone.type('y'.repeat(5000));
    await phone.nextCard('arrived as a file');
    await phone.type(`${codeOn(card)} at last`);
    assert.deepEqual(await asking.outcome, answered(['at last']));
  });

  it('shares a topic with another machine: no guess, and one hint', async () => {
    const other = await openDesk(ntfy, { PHONE_OS: 'android' });
    const here = desk.ask(free('Asked here'));
    const hereCard = await phone.nextCard('Asked here');
    const there = other.ask(free('Asked there'));
    const thereCard = await phone.nextCard('Asked there');
    await phone.type('for whom?');
    await phone.nextCard('more than one card');
    await phone.type(`${codeOn(thereCard)} b`);
    await phone.type(`${codeOn(hereCard)} a`);
    assert.deepEqual(await Promise.all([here.outcome, there.outcome]), [answered(['a']), answered(['b'])]);
    for (const question of ['here', 'there']) await phone.nextCard(new RegExp(`^Answered[^]*Asked ${question}`));
    // Two cards, three texts, one hint and two outcomes.
    assert.equal((await ntfy.events()).length, 8);
  });

  it('moves open requests to a new topic, where alone they can be answered', async () => {
    const asking = desk.ask(approvalOf());
    const leaked = await phone.nextCard('rm -rf src');
    desk.sandbox.writeConfig({ NTFY_TOPIC: ntfy.newTopic() });
    const card = await (await startPhone(ntfy)).nextCard('rm -rf src');
    await leaked.tap('Approve');
    await post(bodyOf(leaked, 'Approve'));
    await card.tap('Deny');
    assert.equal((await asking.outcome).status, 'denied');
  });

  it("sends one command's request to the topic that its environment names", async () => {
    const elsewhere = await startPhone(ntfy, 'android', 'elsewhere');
    const detour = desk.ask(yesOrNo('Over there?'), { overrides: { NTFY_TOPIC: 'elsewhere' } });
    const usual = desk.ask(approvalOf());
    await Promise.all([elsewhere.tap('No'), phone.tap('Approve')]);
    assert.deepEqual(await Promise.all([detour.outcome, usual.outcome]), [answered(['No']), APPROVED]);
    assert.doesNotMatch(JSON.stringify(phone.events), /Over there/);
  });

  it("uses the user's own titles, after the risk", async () => {
    desk.sandbox.writeConfig({ TITLE_QUESTION: '{agent} wonders', TITLE_APPROVAL: 'on {branch}' });
    desk.ask(yesOrNo());
    desk.ask(approvalOf());
    assert.equal((await phone.nextCard('Ship it?')).title, 'Robot wonders');
    assert.equal((await phone.nextCard('rm -rf')).title, 'Deletes src/ and everything in it · on main');
  });

  it("adds the user's own message last", async () => {
    desk.sandbox.writeConfig({ MESSAGE_QUESTION: 'Psst: {message}', MESSAGE_APPROVAL: 'Careful on {branch}' });
    desk.ask(yesOrNo());
    desk.ask(approvalOf());
    assert.match((await phone.nextCard('Ship it?')).text, /Ship it\?[^]*\n\nPsst$/);
    const card = await phone.nextCard('rm -rf');
    assert.match(card.text, /rm -rf src\n[^]*\n\nCareful on main$/);
    assert.ok(card.buttons.includes('Approve'));
  });

  it('keeps text typed at the desk off the phone', async () => {
    const asking = desk.ask(free('What is the passphrase?'));
    await phone.nextCard('passphrase');
    await desk.answer(asking.id, { status: 'answered', answers: [['correct horse']] });
    assert.doesNotMatch((await phone.nextCard('Answered in the editor')).text, /horse/);
  });
});
