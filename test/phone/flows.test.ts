import assert from 'node:assert/strict';
import { questionBody } from '../../core/requests/questions';
import { approvalOf, yesOrNo } from '../rig/fake-hub';
import { type Ntfy, startNtfy } from '../rig/ntfy';
import { type Phone, startPhone } from '../rig/phone';
import { needs } from '../rig/programs';
import { until } from '../rig/until';
import { APPROVED, answered, codeOn, openDesk, titled, typeFor, unwrap } from './desk';

const LONG_COMMAND = `cd /srv/shop &&\n  rm -rf ${'build/some-folder '.repeat(12)}&& echo '*done* <b> \`date\`'`;
const options = (count: number) =>
  Array.from({ length: count }, (_, index) => `Choice ${String.fromCharCode(65 + index)}`);

for (const guarded of [false, true]) {
  describe(`the phone, on ${guarded ? 'a protected' : 'an open'} server`, () => {
    needs('ntfy');
    let ntfy: Ntfy;
    before(async () => {
      ntfy = await startNtfy({ protected: guarded });
    });

    for (const os of ['android', 'ios'] as const) {
      describe(os, () => {
        let desk: Awaited<ReturnType<typeof openDesk>>;
        let phone: Phone;
        before(async () => {
          ntfy.newTopic();
          [desk, phone] = await Promise.all([openDesk(ntfy, { PHONE_OS: os }), startPhone(ntfy, os)]);
        });
        const cardWith = (label: string, text = '') =>
          phone.nextCard((card) => card.buttons.includes(label) && card.text.includes(text));

        it('approves a short command in three messages, and tells a repeated tap so once', async () => {
          const asking = desk.ask(approvalOf());
          const card = await cardWith('Approve');
          assert.equal(card.title, 'Deletes src/ and everything in it · shop');
          assert.match(card.message, /^rm -rf src\n\nRobot · shop \(main\) · \S+ · Fix the cart\nIn .*shop/);
          assert.deepEqual([card.buttons, card.priority], [['Approve', 'Deny', 'This session'], 4]);
          await desk.pushIs(asking.id, 'sent');
          await card.tap('Approve');
          assert.deepEqual(await asking.outcome, APPROVED);
          const outcome = await phone.nextCard('Approved from the phone');
          assert.deepEqual([outcome.buttons, outcome.priority], [[], 2]);
          assert.equal(phone.cards.length, os === 'android' ? 1 : 2);
          assert.equal((await ntfy.events()).length, 3);

          for (const label of ['Deny', 'Approve', 'Deny']) await card.tap(label);
          await phone.nextCard('Already answered. Approved from the phone.');
          const next = desk.ask(approvalOf('rm -rf lib'));
          await (await cardWith('Deny', 'rm -rf lib')).tap('Deny');
          assert.equal((await next.outcome).status, 'denied');
          await phone.nextCard('Denied from the phone');
          assert.equal(titled(phone.events, 'That reply changed nothing').length, 1);
        });

        it('puts Approve for a long command under its whole text', async () => {
          const asking = desk.ask(approvalOf(LONG_COMMAND));
          const card = await cardWith('Review');
          assert.deepEqual(card.buttons, ['Review', 'Deny']);
          const browser = await card.open('Review');
          const whole = await browser.nextCard(({ buttons }) => buttons.includes('Approve'));
          assert.equal(unwrap(whole.message), LONG_COMMAND);
          await whole.tap('This session');
          assert.deepEqual(await asking.outcome, { ...APPROVED, scope: 'session' });
          assert.equal((await browser.nextCard('Approved for this session')).sequenceId, whole.sequenceId);
        });

        it('says where to approve a command that is too long, and shows what the desk said', async () => {
          const asking = desk.ask(approvalOf(`rm -rf ${'x'.repeat(5000)}`));
          const card = await cardWith('Deny', 'too long for the phone');
          assert.deepEqual(card.buttons, ['Deny']);
          assert.match(card.message, /taskbell inbox/);
          await desk.answer(asking.id, { status: 'approved', scope: 'once' });
          await phone.nextCard('Approved in the editor');
        });

        it('asks five questions in turn, each in its own way', async () => {
          const asking = desk.ask(
            questionBody([
              { question: 'First?', options: ['Yes', 'No'] },
              { question: 'Second?', options: options(7) },
              { question: 'Third?', options: options(30) },
              { question: 'Fourth?', options: options(4), multiSelect: true },
              { question: 'Fifth?' },
            ]),
          );
          const first = await cardWith('Yes', 'First?');
          assert.equal(first.title, 'Question 1 of 5 · shop · Fix the cart');
          await first.tap('No');
          const second = await cardWith('Choice G', 'Second?');
          await first.tap('Yes');
          await phone.nextCard('Question 1 is already answered');
          await second.tap('Choice G');
          for (const [question, text] of [
            ['Third?', '12'],
            ['Fourth?', '1 3'],
            ['Fifth?', 'Call it ünï'],
          ] as const) {
            const card = await phone.nextCard(({ priority, text }) => priority === 4 && text.includes(question));
            await typeFor(phone, card, `${codeOn(card).toUpperCase()} ${text}`);
          }
          assert.deepEqual(
            await asking.outcome,
            answered(['No'], ['Choice G'], ['Choice L'], ['Choice A', 'Choice C'], ['Call it ünï']),
          );
          await phone.nextCard('Call it ünï');
          const isAsking = ({ title, buttons }) => title.includes(' of 5') && buttons.length > 0;
          if (os === 'android') await until('every card to lose its buttons', () => !phone.cards.some(isAsking));
          else assert.equal(titled(phone.events, 'Answered').length, 1);
        });

        it('lets long context be read before answering, masked and in four messages', async () => {
          const lines = Array.from({ length: 3000 }, (_, index) => `  at frame${index} (file.ts)`);
          const context = ['API_TOKEN=abcd1234efgh5678ijkl', ...lines, 'Error: the last line'].join('\n');
          const countCards = async () =>
            (await ntfy.events()).filter(({ title }) => /^(Context|Question)/.test(title ?? '')).length;
          const before = await countCards();
          const asking = desk.ask(questionBody([{ question: 'Retry?', options: ['Retry', 'Skip', 'Stop'] }], context));
          const browser = await (await cardWith('Read and answer')).open('Read and answer');
          assert.match((await browser.nextCard('Context 1/2')).message, /frame0 [^]*The middle is cut/);
          assert.match((await browser.nextCard('Context 2/2')).message, /Error: the last line/);
          assert.equal((await countCards()) - before, 4);
          await browser.tap('Skip');
          assert.deepEqual(await asking.outcome, answered(['Skip']));
        });

        it('shows an expiry and a withdrawal', async () => {
          const withdrawn = desk.ask(yesOrNo('Withdraw me?'));
          await cardWith('Yes', 'Withdraw me?');
          withdrawn.withdraw('the agent moved on');
          await phone.nextCard('Withdrawn: the agent moved on');
          desk.ask(yesOrNo('Expire me?'), { expiresAt: Date.now() + 2000 });
          await phone.nextCard(/Expired with no answer[^]*Expire me/);
        });

        it('sends a ping, masked and whole', async () => {
          const message = `Deployed with password=hunter2hunter2. ${'<&>'.repeat(2000)}`;
          assert.equal((await desk.sandbox.taskbell(['notify', message])).code, 0);
          const card = await phone.nextCard('Deployed with');
          assert.match(card.message, /…\n\nScript · shop \(main\)/);
        });

        it('has sent nothing that was cut, attached or secret', async () => {
          const events = await ntfy.events();
          assert.deepEqual(
            events.filter(({ attachment }) => attachment),
            [],
          );
          for (const card of phone.cards) assert.equal(card.message, card.event.message);
          assert.doesNotMatch(JSON.stringify(events), /hunter2|abcd1234efgh|tk_/);
          if (os === 'ios')
            assert.deepEqual(
              phone.events.filter((event) => event.sequence_id),
              [],
            );
        });
      });
    }
  });
}
