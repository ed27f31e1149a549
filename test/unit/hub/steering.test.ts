import assert from 'node:assert/strict';
import { Dialogs } from '../../../core/hub/dialogs';
import { FollowUps } from '../../../core/hub/follow-ups';
import { Grants } from '../../../core/hub/grants';
import { RequestBook } from '../../../core/hub/request-book';
import { SessionList } from '../../../core/hub/session-list';
import { readDecisions } from '../../../core/logs/approvals-history';
import { pathsOf } from '../../../core/paths';
import { followUpBody } from '../../../core/requests/follow-up';
import { describeOutcome } from '../../../core/requests/wording';
import { sessionKey } from '../../../core/sessions/transitions';
import { LiveSettings } from '../../../core/settings/live-settings';
import { onCleanup } from '../../rig/cleanup';
import { approvalOf, draftOf, FakeClock, MemoryStore, ORIGIN } from '../../rig/fake-hub';
import { machineOf } from '../../rig/hub-client';
import { createSandbox } from '../../rig/sandbox';

const SESSION = sessionKey(ORIGIN);
const APPROVE = { status: 'approved', scope: 'once' } as const;
const FINISHED = { type: 'finished' as const, message: '', background: [] };

async function startHub() {
  const machine = machineOf(await createSandbox({ config: { FOLLOW_UPS: '1' } }));
  const [clock, { openShelf }, paths] = [new FakeClock(), new MemoryStore(), pathsOf(machine)];
  const settings = new LiveSettings(paths);
  onCleanup(() => settings.dispose());
  const requests = new RequestBook(openShelf, clock, () => 'nonce');
  const sessions = new SessionList(openShelf, clock, 'desk');
  sessions.record(ORIGIN, { type: 'started' });
  const context = { machine, clock, openShelf, paths, settings, requests, sessions, log: () => {} };
  return {
    ...context,
    context,
    show: (outlivesTurn = false) =>
      requests.open(draftOf(approvalOf(), { call: { key: 'call', dialog: 'racing', outlivesTurn } }), ORIGIN).request
        .id,
    wordsOn(id: string) {
      const entry = requests.get(id)!;
      return entry.state === 'open' ? 'open' : describeOutcome(entry.outcome);
    },
    audited: () =>
      readDecisions(paths, 9).map(({ outcome, surface, delivery }) => [outcome, surface, delivery].join(' ').trim()),
  };
}

describe('an answer that races a dialog', () => {
  it("is the desk's if the tool had begun before it", async () => {
    const hub = await startHub();
    const dialogs = new Dialogs(hub);
    hub.requests.answer(hub.show(), APPROVE, 'phone');
    dialogs.hearFate(SESSION, 'call', 'ran', hub.clock.now() - 1);
    assert.deepEqual(hub.audited(), ['approved dialog']);
  });

  it('is confirmed by news that the end of the turn has overtaken, and fails without any', async () => {
    const hub = await startHub();
    const dialogs = new Dialogs(hub);
    for (const ran of [true, false]) {
      hub.requests.answer(hub.show(), APPROVE, 'phone');
      dialogs.hearSession(SESSION, FINISHED);
      if (ran) dialogs.hearFate(SESSION, 'call', 'ran', hub.clock.now());
      hub.clock.advance(5000);
    }
    assert.deepEqual(hub.audited(), ['approved phone confirmed', 'approved phone failed']);
  });

  it('stays a deny when the same call is made again and runs', async () => {
    const hub = await startHub();
    const dialogs = new Dialogs(hub);
    const [denied, again] = [hub.show(), hub.show()];
    hub.requests.answer(denied, { status: 'denied' }, 'phone');
    dialogs.hearFate(SESSION, 'call', 'ran', hub.clock.now());
    hub.clock.advance(10_000);
    dialogs.hearFate(SESSION, 'call', 'ran', hub.clock.now());
    assert.deepEqual(
      [denied, again].map((id) => hub.wordsOn(id)),
      ['Deny sent from the phone: it counts only if the agent was still asking', "Approved in the agent's own dialog"],
    );
  });

  it('leaves no grant if the dialog was first', async () => {
    const hub = await startHub();
    const [dialogs, grants] = [new Dialogs(hub), new Grants(hub.openShelf, hub.requests, hub.sessions)];
    hub.requests.answer(hub.show(), { status: 'approved', scope: 'session' }, 'phone');
    assert.equal(grants.list().length, 1);
    dialogs.hearFate(SESSION, 'call', 'refused');
    assert.deepEqual(grants.list(), []);
  });

  it('is neither confirmed nor failed by a session that ends in mid-turn', async () => {
    const hub = await startHub();
    const dialogs = new Dialogs(hub);
    hub.requests.answer(hub.show(), { status: 'denied' }, 'phone');
    hub.requests.answer(hub.show(), APPROVE, 'phone');
    dialogs.hearSession(SESSION, { type: 'ended' });
    hub.clock.advance(5000);
    assert.deepEqual(hub.audited(), ['denied phone sent', 'approved phone sent']);
  });

  it('is audited once, by the next hub if need be', async () => {
    const hub = await startHub();
    new Dialogs(hub).dispose();
    hub.requests.answer(hub.show(), APPROVE, 'phone');
    const next = { ...hub.context, requests: new RequestBook(hub.openShelf, hub.clock, () => 'nonce') };
    new Dialogs(next).hearFate(SESSION, 'call', 'ran');
    new Dialogs(next).hearFate(SESSION, 'call', 'ran');
    assert.deepEqual(hub.audited(), ['approved phone confirmed']);
  });

  it("can still be given to a background subagent after its parent's turn", async () => {
    const hub = await startHub();
    const dialogs = new Dialogs(hub);
    const ids = [hub.show(true), hub.show()];
    dialogs.hearSession(SESSION, { ...FINISHED, background: ['a subagent'] });
    assert.deepEqual(
      ids.map((id) => hub.wordsOn(id)),
      ['open', 'Withdrawn: its dialog has closed'],
    );
  });
});

describe('a follow-up', () => {
  it('fails when its own session begins no turn, whatever another session does', async () => {
    const hub = await startHub();
    const followUps = new FollowUps(hub, { attach: () => {} });
    const draft = draftOf(followUpBody('Done.'));
    followUps.offer(draft);
    hub.requests.answer(draft.id, { status: 'answered', answers: [['go on']] }, 'phone');
    followUps.hear('robot:two', { type: 'prompted', prompt: 'go on', byPerson: true }, undefined);
    hub.clock.advance(30_000);
    assert.equal(hub.wordsOn(draft.id), 'Answered from the phone, but not delivered: the agent began no turn');
  });

  it('begins a turn that is no sign of a person at the desk', async () => {
    const hub = await startHub();
    const followUps = new FollowUps(hub, { attach: () => {} });
    const draft = draftOf(followUpBody('Done.'));
    followUps.offer(draft);
    hub.requests.answer(draft.id, { status: 'answered', answers: [['go on']] }, 'phone');
    const prompted = { type: 'prompted', prompt: 'go on', byPerson: true } as const;
    assert.deepEqual(followUps.hear(SESSION, prompted, undefined), { ...prompted, byPerson: false });
  });
});
