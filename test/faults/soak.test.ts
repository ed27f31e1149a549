import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { detachedClient } from '../../core/hub/detached';
import { approvalOf, draftOf, ORIGIN, yesOrNo } from '../rig/fake-hub';
import { machineOf, sitAtDesk } from '../rig/hub-client';
import { ROOT } from '../rig/sandbox';
import { until } from '../rig/until';
import { hubLog, pathsIn, probed, startProbedHub, withNtfy } from './scene';

const SESSIONS = 200;
const REQUESTS_EACH = 50;

describe('ten thousand requests', function () {
  this.timeout(180_000);
  const start = withNtfy();

  it('leave flat memory, bounded files and no process', async () => {
    const { sandbox, phone } = await start();
    const hub = await startProbedHub(sandbox);
    const desk = sitAtDesk(sandbox);

    /** One agent's life: a burst of requests that end in every way, one of them on the phone. */
    async function runSession(number: number) {
      const agent = detachedClient(machineOf(sandbox), join(ROOT, 'dist'));
      const source = { ...ORIGIN, cwd: sandbox.project, sessionId: `session-${number}` };
      await agent.call('report', { source, event: { type: 'started' }, overrides: {} });
      const tapped = agent.ask(draftOf(yesOrNo(`Session ${number}?`), { source }));
      await (await phone.nextCard(`Session ${number}?`)).tap('Yes');
      assert.equal((await tapped.outcome).status, 'answered');
      const atDesk = async (index: number) => {
        const status = (['approved', 'denied', 'withdrawn', 'expired'] as const)[index % 4]!;
        const expiresAt = Date.now() + (status === 'expired' ? 1 : 600_000);
        const draft = draftOf(approvalOf(`rm -rf ${number}-${index} # ${'x'.repeat(200)}`), { source, expiresAt });
        const asking = agent.ask(draft);
        await asking.opened;
        if (status === 'withdrawn') asking.withdraw('no need');
        if (status === 'approved') await desk.answer(draft.id, { status, scope: 'session' });
        if (status === 'denied') await desk.answer(draft.id, { status });
        assert.equal((await asking.outcome).status, status);
      };
      await Promise.all(Array.from({ length: REQUESTS_EACH - 1 }, (_, index) => atDesk(index)));
      await agent.call('report', { source, event: { type: 'ended' }, overrides: {} });
      agent.dispose();
    }

    async function measure() {
      const readings = () => probed(sandbox).filter(({ heapUsed }) => heapUsed);
      const count = readings().length;
      hub.kill('SIGUSR2');
      return until('a reading', () => readings()[count]);
    }

    let early;
    for (let number = 0; number < SESSIONS; number++) {
      if (number === SESSIONS / 4) early = await measure();
      await runSession(number);
    }
    const late = await measure();
    // Each request holds over 1 KB, so keeping them would add 7 MB or more.
    assert.ok(late.heapUsed - early.heapUsed < 2_000_000, `the heap went from ${early.heapUsed} to ${late.heapUsed}`);
    assert.ok(late.handles < early.handles + 10, `handles went from ${early.handles} to ${late.handles}`);

    desk.client.dispose();
    await until('the hub to leave when idle', () => {
      hub.kill('SIGWINCH');
      return hub.result;
    });
    assert.equal(hubLog(sandbox).at(-1).message, 'stopped: it was idle');
    assert.deepEqual(sandbox.processes(), []);
    const { data } = pathsIn(sandbox);
    const sizes = readdirSync(data, { recursive: true }).map((name) => statSync(join(data, String(name))).size);
    assert.ok(sizes.length < 450, `${sizes.length} files`);
    assert.ok(sizes.reduce((sum, size) => sum + size) < 6_000_000);
  });
});
