import assert from 'node:assert/strict';
import { SessionList } from '../../../core/hub/session-list';
import { describeCheckout } from '../../../core/sessions/checkout';
import { FakeClock, MemoryStore, ORIGIN } from '../../rig/fake-hub';
import { createSandbox } from '../../rig/sandbox';

function startList(running = new Set<number>()) {
  const clock = new FakeClock();
  return { clock, sessions: new SessionList(new MemoryStore().openShelf, clock, 'desk', (pid) => running.has(pid)) };
}

describe('the session list', () => {
  it('follows a turn, and keeps the first prompt as the title', () => {
    const { sessions, clock } = startList();
    sessions.record(ORIGIN, { type: 'prompted', prompt: 'Fix the cart', byPerson: true });
    sessions.record(ORIGIN, { type: 'prompted', prompt: 'And the tests', byPerson: true });
    clock.advance(5000);
    const session = sessions.record(ORIGIN, { type: 'finished', message: 'Fixed.', background: [] })!;
    assert.deepEqual([session.state, session.origin.sessionTitle, session.message], ['done', 'Fix the cart', 'Fixed.']);
    assert.equal(session.since - session.turnStartedAt!, 5000);
  });

  it('drops a session whose process has gone, and says that it died', () => {
    const { sessions, clock } = startList(new Set([2]));
    const left: string[] = [];
    sessions.left.add((session, how) => left.push(`${session.origin.sessionId} ${how}`));
    sessions.record({ ...ORIGIN, pid: 1 }, { type: 'started' });
    sessions.record({ ...ORIGIN, sessionId: 'two', pid: 2 }, { type: 'started' });
    clock.advance(24 * 3600_000);
    assert.deepEqual(left, ['one died']);
  });

  describe('for an agent that tells no process id', () => {
    const [AGENT, SHELL] = [50, 40];
    const CASES: [string, number[][], number[], string | undefined][] = [
      [
        'sees it die',
        [
          [1, 2, AGENT, SHELL],
          [3, 4, AGENT, SHELL],
        ],
        [AGENT],
        'died',
      ],
      [
        "takes no hook's own shell for it",
        [
          [1, 2, AGENT, SHELL],
          [3, 4, AGENT, SHELL],
        ],
        [1, 2, 3, 4],
        undefined,
      ],
      [
        'learns nothing from two events of one call',
        [
          [1, 2, AGENT],
          [1, 2, AGENT],
        ],
        [1, 2],
        undefined,
      ],
      [
        'forgets the process that it was resumed from',
        [
          [1, 4, SHELL],
          [2, 4, SHELL],
          [3, AGENT, SHELL],
        ],
        [4],
        undefined,
      ],
      [
        "ignores a container's numbers",
        [
          [1, 7],
          [2, 7],
        ],
        [],
        undefined,
      ],
    ];
    for (const [name, calls, ending, expected] of CASES) {
      it(name, () => {
        const running = new Set([1, 2, 3, 4, AGENT, SHELL]);
        const { sessions, clock } = startList(running);
        const left: string[] = [];
        sessions.left.add((_session, how) => left.push(how));
        for (const pids of calls)
          sessions.record({ ...ORIGIN, terminal: { pids, variables: {} } }, { type: 'started' });
        for (const pid of ending) running.delete(pid);
        clock.advance(60_000);
        assert.equal(left[0], expected);
        clock.advance(5 * 3600_000);
        assert.deepEqual(left, [expected ?? 'silent']);
      });
    }
  });

  it("finds an MCP server's session by its parent or its folder, and never guesses between two", () => {
    const { sessions } = startList();
    const nameless = { ...ORIGIN, sessionId: undefined };
    sessions.record({ ...ORIGIN, pid: 11 }, { type: 'started' });
    assert.equal(sessions.adopt(nameless).sessionId, 'one');
    sessions.record({ ...ORIGIN, sessionId: 'two', pid: 22 }, { type: 'started' });
    assert.equal(sessions.adopt(nameless).sessionId, undefined);
    assert.equal(
      sessions.adopt({ ...ORIGIN, sessionId: 'stale', terminal: { pids: [22], variables: {} } }).sessionId,
      'two',
    );
  });
});

describe('describeCheckout', () => {
  it('names the repository and branch from a subfolder, a worktree, a detached head and a plain folder', async () => {
    const sandbox = await createSandbox();
    sandbox.write(`${sandbox.project}/.git/worktrees/fix/HEAD`, 'ref: refs/heads/fix/cart\r\n');
    sandbox.write('fix/.git', `gitdir: ${sandbox.project}/.git/worktrees/fix\n`);
    sandbox.write('old/.git/HEAD', `${'abc1234'.repeat(5)}\n`);
    assert.deepEqual(describeCheckout(`${sandbox.project}/src/lib`), { project: 'shop', branch: 'main' });
    assert.deepEqual(describeCheckout(sandbox.path('fix')), { project: 'fix', branch: 'fix/cart' });
    assert.deepEqual(describeCheckout(sandbox.path('old')), { project: 'old', branch: 'abc1234' });
    assert.deepEqual(describeCheckout('/nowhere/notes'), { project: 'notes' });
  });
});
