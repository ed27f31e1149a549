import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import type { AgentEvent } from '../../../core/agents/agent-event';
import { Reports } from '../../../core/agents/reports';
import { SessionList } from '../../../core/hub/session-list';
import { onCleanup } from '../../rig/cleanup';
import { FakeClock, MemoryStore } from '../../rig/fake-hub';
import { fixture } from '../../rig/hook-calls';
import { createSandbox } from '../../rig/sandbox';
import { until } from '../../rig/until';

const ERROR_LINE = fixture('codex/transcript.task_complete-error');
const ERROR = `failed ${ERROR_LINE.payload.error.message}`;
const PROMPTED: AgentEvent = { type: 'prompted', prompt: 'Go', byPerson: true };
const finished = (message: string) => ({ type: 'finished' as const, message, background: [] });

function startHub(source: { agent: string; transcript?: string }, store = new MemoryStore()) {
  const clock = new FakeClock(Date.parse(ERROR_LINE.timestamp) - 500);
  const heard: string[] = [];
  const reports = new Reports(new SessionList(store.openShelf, clock, 'desk'), (_session, event) => {
    if ('message' in event) heard.push(`${event.type} ${event.message}`);
    return 'dispatched';
  });
  onCleanup(() => reports.dispose());
  const take = (...events: AgentEvent[]) => {
    for (const event of events)
      reports.take({ agentName: 'Agent', cwd: '/shop', sessionId: 's', ...source }, event, {});
  };
  return { clock, heard, take, store, reports };
}

describe("the hub's reports", () => {
  it("give a finish the words that came before it, and not the next turn's finish", () => {
    const { take, heard } = startHub({ agent: 'cursor' });
    take(
      PROMPTED,
      { type: 'said', message: 'Early' },
      { type: 'said', message: 'Late' },
      finished(''),
      PROMPTED,
      finished(''),
    );
    assert.deepEqual(heard, ['finished Late', 'finished ']);
  });

  it('drop a second report of one finish, and the error that follows an interrupt', () => {
    const { take, heard } = startHub({ agent: 'cursor' });
    take(PROMPTED, finished('Once'), { type: 'fallback', event: finished('Once') });
    take(PROMPTED, { type: 'interrupted' }, { type: 'fallback', event: { type: 'failed', message: 'No' } });
    take(PROMPTED, { type: 'fallback', event: { type: 'failed', message: 'Real' } });
    assert.deepEqual(heard, ['finished Once', 'failed Real']);
  });

  it('take every finish from an agent that has no other hook', () => {
    const { take, heard } = startHub({ agent: 'codex' });
    take({ type: 'fallback', event: finished('Done') }, { type: 'fallback', event: finished('Done') });
    assert.deepEqual(heard, ['finished Done', 'finished Done']);
  });

  it('find an error in a transcript that appears during the turn, also on the next hub, and not again in the next turn', async () => {
    const source = { agent: 'codex', transcript: (await createSandbox()).path('rollout.jsonl') };
    const first = startHub(source);
    first.take(PROMPTED);
    first.reports.dispose();
    const { take, heard, clock } = startHub(source, first.store);
    appendFileSync(source.transcript, `${JSON.stringify(ERROR_LINE)}\n`);
    await until('the error', () => heard.length > 0);
    clock.advance(1000);
    take(PROMPTED, { type: 'ended' });
    assert.deepEqual([first.heard, heard], [[], [ERROR]]);
  });

  it('look once more when the session ends at once', async () => {
    const transcript = (await createSandbox()).write('rollout.jsonl', JSON.stringify(ERROR_LINE));
    const { take, heard } = startHub({ agent: 'codex', transcript });
    take(PROMPTED, { type: 'ended' });
    assert.deepEqual(heard, [ERROR]);
  });
});
