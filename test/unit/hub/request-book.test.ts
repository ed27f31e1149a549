import assert from 'node:assert/strict';
import { Askers, RETURN_WITHIN_MS } from '../../../core/hub/askers';
import { Grants } from '../../../core/hub/grants';
import { RequestBook } from '../../../core/hub/request-book';
import { SessionList } from '../../../core/hub/session-list';
import type { Answer } from '../../../core/requests/outcome';
import { approvalOf, draftOf, FakeClock, MemoryStore, ORIGIN, yesOrNo } from '../../rig/fake-hub';

const YES: Answer = { status: 'answered', answers: [['Yes']] };
const APPROVE: Answer = { status: 'approved', scope: 'once' };

function startHub(store = new MemoryStore(), clock = new FakeClock()) {
  let nonces = 0;
  const book = new RequestBook(store.openShelf, clock, () => `nonce-${++nonces}`);
  const sessions = new SessionList(store.openShelf, clock, 'desk');
  const askers = new Askers(book, clock);
  const grants = new Grants(store.openShelf, book, sessions);
  const open = (body = approvalOf()) =>
    book.open(draftOf(body, { expiresAt: clock.now() + 60_000 }), ORIGIN).request.id;
  const outcome = (id: string) => {
    const entry = book.get(id);
    return entry?.state === 'closed' ? entry.outcome : undefined;
  };
  const restart = () => {
    for (const part of [book, sessions, askers]) part.dispose();
    return startHub(store, clock);
  };
  return { store, clock, book, sessions, askers, grants, open, outcome, restart };
}

describe('the request book', () => {
  it('lets the first answer win, and tells a later one who won', () => {
    const { book, open } = startHub();
    const id = open();
    assert.deepEqual(book.answer(id, { status: 'denied' }, 'phone'), { result: 'accepted' });
    assert.deepEqual(book.answer(id, APPROVE, 'editor'), {
      result: 'late',
      outcome: { status: 'denied', surface: 'phone' },
    });
  });

  it('stays open after an answer that does not fit', () => {
    const { book, open } = startHub();
    const [approval, question] = [open(), open(yesOrNo())];
    assert.equal(book.answer(approval, YES, 'phone').result, 'refused');
    assert.equal(book.answer(question, APPROVE, 'phone').result, 'refused');
    assert.equal(book.answer(question, { status: 'answered', answers: [['Maybe']] }, 'phone').result, 'refused');
    assert.equal(book.listOpen().length, 2);
  });

  it('saves a request before it is shown, and an outcome before it is told', () => {
    const { book, open, store } = startHub();
    const onDisk: string[] = [];
    const look = ({ request }) => onDisk.push(JSON.parse(store.files.get(`requests/${request.id}`)!).state);
    book.opened.add(look);
    book.closed.add(look);
    book.answer(open(), APPROVE, 'editor');
    assert.deepEqual(onDisk, ['open', 'closed']);
  });

  it('takes no request and no answer that it cannot save, but still expires', () => {
    const { book, open, store, clock, outcome } = startHub();
    const id = open();
    store.full = true;
    assert.throws(open, /no space left/);
    assert.deepEqual(book.answer(id, APPROVE, 'editor'), { result: 'refused', problem: 'no space left' });
    assert.equal(book.listOpen().length, 1);
    clock.advance(60_000);
    assert.deepEqual(outcome(id), { status: 'expired' });
  });

  it('takes no approval after a sleep past the deadline', () => {
    const { book, open, clock } = startHub();
    const id = open();
    clock.sleep(60_000);
    assert.deepEqual(book.answer(id, APPROVE, 'phone'), { result: 'late', outcome: { status: 'expired' } });
  });

  it('refuses the request past a thousand open ones', () => {
    const { open } = startHub();
    for (let count = 0; count < 1000; count++) open();
    assert.throws(open, /1000 requests are open/);
  });

  it('keeps an outcome until its asker has it, and forgets old collected ones', () => {
    const { book, open, store, restart } = startHub();
    const uncollected = open();
    book.answer(uncollected, APPROVE, 'phone');
    for (let count = 0; count < 300; count++) {
      const id = open();
      book.answer(id, APPROVE, 'phone');
      book.collect(id);
    }
    assert.equal(store.files.size, 201);
    assert.equal(restart().outcome(uncollected)?.status, 'approved');
  });
});

describe('the next hub', () => {
  it('resumes a request with its nonce, and shows it no second time', () => {
    const first = startHub();
    const draft = draftOf(yesOrNo());
    const before = first.book.open(draft, ORIGIN);
    const { book } = first.restart();
    book.opened.add(() => assert.fail('shown again'));
    assert.equal(book.open(draft, ORIGIN).nonce, before.nonce);
  });

  it('withdraws only the requests whose askers do not come back', () => {
    const first = startHub();
    const [returning, gone] = [first.open(), first.open()];
    const { askers, clock, outcome } = first.restart();
    askers.attach(returning, {});
    clock.advance(RETURN_WITHIN_MS);
    assert.deepEqual([outcome(returning), outcome(gone)?.status], [undefined, 'withdrawn']);
  });

  it('withdraws a dropped request unless its asker follows', () => {
    const { askers, clock, open, outcome } = startHub();
    const [followed, left] = [open(), open()];
    for (const id of [followed, left]) askers.expect(id);
    clock.advance(RETURN_WITHIN_MS - 1);
    askers.attach(followed, {});
    assert.equal(outcome(left), undefined);
    clock.advance(1);
    assert.deepEqual([outcome(followed), outcome(left)?.status], [undefined, 'withdrawn']);
  });

  it('does not withdraw a request when a connection that its asker has left ends', () => {
    const { askers, open, outcome } = startHub();
    const [id, old, current] = [open(), {}, {}];
    askers.attach(id, old);
    askers.attach(id, current);
    askers.leave(old);
    assert.equal(outcome(id), undefined);
    askers.leave(current);
    assert.equal(outcome(id)?.status, 'withdrawn');
  });
});

describe('"This session"', () => {
  const long = `rm -rf ${'a'.repeat(5000)}`;

  function granted() {
    const hub = startHub();
    hub.sessions.record(ORIGIN, { type: 'started' });
    hub.book.answer(hub.open(approvalOf(long)), { status: 'approved', scope: 'session' }, 'phone');
    return hub;
  }

  it('covers that exact command, in that folder and session, also on the next hub', () => {
    const { grants } = granted().restart();
    assert.equal(grants.covers(ORIGIN, approvalOf(long)), true);
    assert.equal(grants.covers(ORIGIN, approvalOf(`${long} ~`)), false);
    assert.equal(grants.covers({ ...ORIGIN, cwd: '/work' }, approvalOf(long)), false);
    assert.equal(grants.covers({ ...ORIGIN, sessionId: 'two' }, approvalOf(long)), false);
    assert.equal(grants.covers({ ...ORIGIN, agent: 'other' }, approvalOf(long)), false);
  });

  it('ends with the session', () => {
    const hub = granted();
    hub.sessions.record(ORIGIN, { type: 'ended' });
    hub.sessions.record(ORIGIN, { type: 'started' });
    assert.deepEqual(hub.restart().grants.list(), []);
  });

  it('is not made by a plain approval, or for an agent that names no session', () => {
    const { book, grants, open } = startHub();
    book.answer(open(), APPROVE, 'phone');
    const { request } = book.open(draftOf(approvalOf()), { ...ORIGIN, sessionId: undefined });
    assert.equal(book.answer(request.id, { status: 'approved', scope: 'session' }, 'phone').result, 'refused');
    assert.deepEqual(grants.list(), []);
  });
});
