// Random stories against a model of "one outcome" and "fail closed". The hub runs in this process, on a clock that is
// told the time; its disk, its socket, its clients and ntfy are real.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { ASKER_GONE } from '../../core/hub/askers';
import { type Asking, HubClient } from '../../core/hub/client';
import { type Hub, hostHub } from '../../core/hub/hub';
import type { Snapshot } from '../../core/hub/snapshot';
import type { Answer, Outcome } from '../../core/requests/outcome';
import { closeScope, onCleanup, openScope } from '../rig/cleanup';
import { approvalOf, draftOf, FakeClock, yesOrNo } from '../rig/fake-hub';
import { machineOf } from '../rig/hub-client';
import type { Card } from '../rig/phone';
import { until } from '../rig/until';
import { pathsIn, withNtfy } from './scene';

const which = fc.nat(3);
const reply = { which, yes: fc.boolean() };
const named = <Name extends string>(...names: Name[]) => fc.constantFrom(...names);
const ask = fc.record({ do: named('ask'), isApproval: fc.boolean(), life: fc.integer({ min: 1, max: 6 }) });
const event = fc.oneof(
  { weight: 4, arbitrary: ask },
  { weight: 5, arbitrary: fc.record({ do: named('click', 'tap', 'race', 'forge', 'misfit'), ...reply }) },
  { weight: 1, arbitrary: fc.record({ do: named('withdraw', 'leave'), which }) },
  { weight: 2, arbitrary: fc.record({ do: named('wait', 'sleep'), ticks: fc.integer({ min: 1, max: 3 }) }) },
  {
    weight: 2,
    arbitrary: fc.record({
      do: named('restart'),
      ticks: fc.nat(1),
      taps: fc.array(fc.record(reply), { maxLength: 3 }),
    }),
  },
);
type Event = typeof event extends fc.Arbitrary<infer T> ? T : never;

interface Asked {
  id: string;
  isApproval: boolean;
  expiresAt: number;
  card: Card;
  client: HubClient;
  asking: Asking;
  /** What the asker has been told. */
  told?: Outcome | 'nothing';
  /** What the model says. Undefined while the request is open. */
  outcome?: Outcome;
  hasLeft?: boolean;
}

function answerTo({ isApproval }: Pick<Asked, 'isApproval'>, yes: boolean): Answer {
  if (!isApproval) return { status: 'answered', answers: [[yes ? 'Yes' : 'No']] };
  return yes ? { status: 'approved', scope: 'once' } : { status: 'denied' };
}

const labelOf = ({ isApproval }: Asked, yes: boolean) => (isApproval ? ['Deny', 'Approve'] : ['No', 'Yes'])[+yes]!;

describe('any order of asks, answers, late taps, time-outs and restarts', function () {
  this.timeout(180_000);
  const start = withNtfy();
  const reached = new Set<string>();

  async function play(events: Event[]) {
    const { ntfy, sandbox, phone } = await start();
    // Ahead of the real clock, so that no asker's own deadline comes into play.
    const clock = new FakeClock(Date.now() + 3_600_000);
    const host = async () => (await hostHub(machineOf(sandbox), 'editor', clock))!;
    let hub: Hub = await host();
    let restarted: Promise<void> | undefined;
    onCleanup(() => hub.stop('the story ended'));
    const connect = () => {
      const client = new HubClient(pathsIn(sandbox), async () => restarted);
      onCleanup(() => client.dispose());
      return client;
    };
    const desk = connect();
    const all: Asked[] = [];
    const pick = (back: number) => all.at(-1 - (back % all.length))!;
    const click = ({ id }: Asked, answer: Answer) => desk.call('answer', { id, answer, surface: 'editor' });
    const pass = (how: 'advance' | 'sleep', ticks: number) => {
      clock[how](ticks);
      if (how === 'advance') for (const asked of all) noteDeadline(asked);
    };
    const noteDeadline = (asked: Asked) => {
      if (clock.now() >= asked.expiresAt) asked.outcome ??= { status: 'expired' };
    };
    const tap = (asked: Asked, yes: boolean) => {
      noteDeadline(asked);
      reached.add(asked.outcome ? `tap after ${asked.outcome.status}` : 'tap in time');
      asked.outcome ??= { ...answerTo(asked, yes), surface: 'phone' };
      return asked.card.tap(labelOf(asked, yes));
    };

    async function restart(ticks: number, taps: { which: number; yes: boolean }[]) {
      hub.stop('the story says so');
      pass('sleep', ticks);
      for (const each of taps) await tap(pick(each.which), each.yes);
      hub = await host();
    }

    async function apply(next: Event) {
      switch (next.do) {
        case 'ask': {
          const name = `number-${all.length}-x`;
          const expiresAt = clock.now() + next.life;
          const draft = draftOf(next.isApproval ? approvalOf(`rm -rf ${name}`) : yesOrNo(name), {
            expiresAt,
            immediate: true,
          });
          const client = connect();
          const asking = client.ask(draft);
          const card = await phone.nextCard(name);
          const asked: Asked = { id: draft.id, isApproval: next.isApproval, expiresAt, card, client, asking };
          asking.outcome.then(
            (outcome) => (asked.told = outcome),
            () => (asked.told = 'nothing'),
          );
          return void all.push(asked);
        }
        case 'click': {
          const asked = pick(next.which);
          noteDeadline(asked);
          const expected = asked.outcome ? { result: 'late', outcome: asked.outcome } : { result: 'accepted' };
          asked.outcome ??= { ...answerTo(asked, next.yes), surface: 'editor' };
          return assert.deepEqual(await click(asked, answerTo(asked, next.yes)), expected);
        }
        case 'tap':
          return tap(pick(next.which), next.yes);
        case 'race': {
          const asked = pick(next.which);
          const answer = answerTo(asked, !next.yes);
          noteDeadline(asked);
          const wasOpen = !asked.outcome;
          const tapped = tap(asked, next.yes);
          if (next.which % 2) await tapped;
          const [receipt] = await Promise.all([click(asked, answer), tapped]);
          // Either may win, but the desk's receipt must then be true.
          if (wasOpen && receipt.result === 'accepted') asked.outcome = { ...answer, surface: 'editor' };
          else assert.deepEqual(receipt, { result: 'late', outcome: asked.outcome });
          return undefined;
        }
        case 'forge': {
          // A yes with the nonce of another card's yes, or of its own card's no.
          const [target, other] = [pick(next.which), pick(next.which + 1)];
          const bodyOf = (asked: Asked, yes: boolean) =>
            asked.card.event.actions!.find(({ label }) => label === labelOf(asked, yes))!.body!;
          const nonceless = bodyOf(target, true).replace(/\S+$/, '');
          const message =
            nonceless +
            bodyOf(other, other !== target)
              .split(' ')
              .at(-1);
          return ntfy.publish({ topic: `${ntfy.topic}-r`, message });
        }
        case 'misfit': {
          const asked = pick(next.which);
          noteDeadline(asked);
          const { result } = await click(asked, answerTo({ isApproval: !asked.isApproval }, next.yes));
          return assert.equal(result, asked.outcome ? 'late' : 'refused');
        }
        case 'withdraw':
        case 'leave': {
          const asked = pick(next.which);
          if (asked.outcome) return undefined;
          asked.hasLeft = next.do === 'leave';
          asked.outcome = { status: 'withdrawn', reason: asked.hasLeft ? ASKER_GONE : 'no need' };
          return asked.hasLeft ? asked.client.dispose() : asked.asking.withdraw('no need');
        }
        case 'wait':
        case 'sleep':
          return pass(next.do === 'wait' ? 'advance' : 'sleep', next.ticks);
        case 'restart':
          restarted = restart(next.ticks, next.taps);
          await restarted;
          // By the last reply, each asker has attached again.
          for (const { client } of all.filter(({ outcome }) => !outcome)) {
            for (const _ of [1, 2, 3]) await client.call('collect', { id: 'nosuchid' });
          }
          return undefined;
      }
    }

    let latest: Snapshot | undefined;
    connect().watch({ onSnapshot: (snapshot) => (latest = snapshot) });
    const observed = () =>
      all.map(({ id, told, hasLeft }) => ({
        shown: plain(latest?.recent.find(({ request }) => request.id === id)?.outcome),
        told: hasLeft ? undefined : plain(told),
      }));
    const modelled = () => all.map(({ outcome, hasLeft }) => ({ shown: outcome, told: hasLeft ? undefined : outcome }));
    const agree = () =>
      until('the hub to agree with the model', () => isDeepStrictEqual(observed(), modelled()), {
        seen: () => ({ observed: observed(), modelled: modelled() }),
      });

    const opening: Event = { do: 'ask', isApproval: true, life: 6 };
    // Once the last tap has counted, every earlier one has been heard.
    const closing: Event[] = [opening, { do: 'tap', which: 0, yes: false }, { do: 'wait', ticks: 6 }];
    for (const next of [opening, ...events, ...closing]) {
      await apply(next);
      await agree();
    }
    await until('every card to show its outcome', () => phone.cards.every(({ buttons }) => buttons.length === 0));
  }

  it('gives each request the first valid answer, and no approval but that', async () => {
    const story = fc.array(event, { minLength: 15, maxLength: 25 });
    const seed = Number(process.env.TASKBELL_TEST_SEED ?? 1);
    await fc.assert(fc.asyncProperty(story, play).beforeEach(openScope).afterEach(closeScope), {
      seed,
      numRuns: 20,
      endOnFailure: true,
    });
    const cases = ['approved', 'denied', 'answered', 'expired', 'withdrawn'].map((status) => `tap after ${status}`);
    assert.deepEqual([...reached].toSorted(), [...cases, 'tap in time'].toSorted());
  });
});

/** As JSON carries it, with no fields that are undefined. */
function plain(value: unknown): unknown {
  return value && JSON.parse(JSON.stringify(value));
}
