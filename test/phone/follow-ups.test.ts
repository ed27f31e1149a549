import assert from 'node:assert/strict';
import { followUpBody } from '../../core/requests/follow-up';
import { describeOutcome } from '../../core/requests/wording';
import { draftOf } from '../rig/fake-hub';
import { startNtfy } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { needs } from '../rig/programs';
import { codeOn, openDesk } from './desk';

describe('follow-ups on an iPhone', () => {
  needs('ntfy');

  it('reach only the session whose code they start with, and end when the setting does', async () => {
    const ntfy = await startNtfy();
    const desk = await openDesk(ntfy, { FOLLOW_UPS: '1', PHONE_OS: 'ios' });
    const phone = await startPhone(ntfy, 'ios');
    const finish = async (sessionId: string) => {
      const [source, message] = [{ ...desk.source, sessionId }, `Session ${sessionId} is done.`];
      const followUp = draftOf(followUpBody(message), { source });
      await desk.agent.call('report', {
        source,
        event: { type: 'finished', message, background: [] },
        overrides: {},
        followUp,
      });
      return { id: followUp.id, card: await phone.nextCard(message) };
    };

    const one = await finish('one');
    const browser = await one.card.open('Reply');
    await browser.type('with no code, though it is the only card');
    await browser.nextCard('Not answered yet');
    const two = await finish('two');
    await browser.type(`${codeOn(one.card)} go on`);
    assert.deepEqual(await desk.outcomeOf(one.id), {
      status: 'answered',
      answers: [['go on']],
      surface: 'phone',
      delivery: 'sent',
    });
    await desk.sees('the other still open', ({ followUps }) => followUps?.[0]?.id === two.id);

    desk.sandbox.writeConfig({ FOLLOW_UPS: '0' });
    await desk.sees('no follow-up', ({ followUps }) => followUps?.length === 0);
    const receipt = await desk.answer(two.id, { status: 'answered', answers: [['go on']] });
    assert.equal(receipt.result === 'late' && describeOutcome(receipt.outcome), 'Withdrawn: FOLLOW_UPS is off');
  });
});
