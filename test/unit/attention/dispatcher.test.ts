import assert from 'node:assert/strict';
import { FakeDesk, inPane } from '../../rig/fake-desk';
import { approvalOf, ORIGIN } from '../../rig/fake-hub';

const bodies = (desk: FakeDesk) => desk.pushedPings.map((message) => message.map(({ body }) => body));
const withoutDesktop = (config = {}) => Object.assign(new FakeDesk(config), { hasDesktop: false });

describe('an open request', () => {
  it('gets a banner when the user switches away, which is withdrawn with it', async () => {
    const desk = new FakeDesk();
    desk.type(1);
    const id = await desk.ask(inPane(1));
    await desk.pass(10);
    assert.equal(desk.banners.length, 0);
    await desk.pass(10, () => desk.type(2));
    assert.deepEqual([desk.banners.length, desk.pushedRequests, desk.awake], [1, [], 1]);
    desk.hub.requests.withdraw(id, 'test');
    await desk.pass(120);
    assert.deepEqual([desk.banners[0]!.withdrawn, desk.pushedRequests, desk.awake], [true, [], 0]);
  });

  it('reaches the phone once, after PHONE_DELAY, however busy the user is', async () => {
    const desk = new FakeDesk();
    desk.type(1);
    const id = await desk.ask(inPane(1));
    await desk.pass(59, () => desk.type(1));
    assert.deepEqual(desk.pushedRequests, []);
    await desk.pass(1);
    assert.deepEqual(desk.pushedRequests, [id]);
    await desk.pass(120);
    assert.deepEqual(desk.pushedRequests, [id]);
  });

  it('reaches the phone as soon as the screen locks', async () => {
    const desk = new FakeDesk();
    desk.type();
    const id = await desk.ask(ORIGIN);
    desk.screen.locked = true;
    await desk.pass(3);
    assert.deepEqual(desk.pushedRequests, [id]);
  });

  it('is pushed before any probe when there is no sign of a person, and a wake-up is none', async () => {
    const desk = withoutDesktop();
    await desk.prompt(ORIGIN, false);
    void desk.ask(ORIGIN);
    void desk.finish(ORIGIN);
    assert.deepEqual([desk.pushedRequests.length, desk.pushedPings.length, desk.probes], [1, 1, 0]);
  });

  it('is pushed before any probe with PHONE_DELAY=0, and still has no banner while the user looks', async () => {
    const desk = new FakeDesk({ PHONE_DELAY: 0 });
    desk.type(1);
    void desk.ask(inPane(1));
    void desk.finish(inPane(1));
    assert.deepEqual([desk.pushedRequests.length, desk.pushedPings.length, desk.probes], [1, 1, 0]);
    await desk.pass(5);
    assert.deepEqual(desk.banners, []);
  });

  it('is not quieted by a snooze, PINGS=0 or its own switch, which mutes only the banner', async () => {
    const desk = new FakeDesk({ PINGS: 0, NOTIFY_APPROVAL: 'off' });
    desk.hub.snooze.set(desk.clock.now() + 600_000);
    const ids = [await desk.ask(ORIGIN), await desk.ask(ORIGIN, approvalOf())];
    assert.deepEqual(desk.pushedRequests, ids);
    assert.deepEqual(
      desk.banners.map(({ id }) => id),
      [ids[0]],
    );
  });

  it('escalates on the next hub', async () => {
    const desk = new FakeDesk();
    desk.type();
    const id = await desk.ask(ORIGIN);
    desk.restartHub();
    await desk.pass(60, () => desk.type());
    assert.deepEqual(desk.pushedRequests, [id]);
    assert.deepEqual(
      desk.banners.map(({ withdrawn }) => withdrawn),
      [true, false],
    );
  });

  it('tells a late press on its banner that it was late', async () => {
    const desk = new FakeDesk();
    const id = await desk.ask(ORIGIN, approvalOf());
    desk.hub.requests.answer(id, { status: 'denied' }, 'phone');
    desk.banners[0]!.buttons[0]!.press();
    assert.equal(desk.banners[1]!.body, 'Already answered. Denied from the phone.');
  });

  it('has a banner only while there is room, and reaches the phone all the same', async () => {
    const desk = new FakeDesk();
    for (let count = 0; count < 30; count++) await desk.ask(ORIGIN);
    assert.deepEqual([desk.banners.length, desk.pushedRequests.length], [12, 30]);
  });
});

describe('a ping', () => {
  it('is held while the user is present, and leaves with the others as one message', async () => {
    const desk = new FakeDesk();
    desk.type();
    await desk.finish(inPane(1), 'One');
    await desk.finish(inPane(2), 'Two');
    await desk.pass(600, () => desk.type());
    assert.deepEqual([desk.banners.length, desk.pushedPings], [2, []]);
    await desk.pass(63);
    assert.deepEqual(bodies(desk), [['One', 'Two']]);
    assert.equal(desk.hub.dispatcher.holdsPings(), false);
  });

  it('is dropped by a prompt in its session or by input at its pane, and by nothing else', async () => {
    const desk = new FakeDesk();
    desk.type();
    for (const pane of [1, 2, 3]) await desk.finish(inPane(pane), `Pane ${pane}`);
    assert.match(await desk.prompt(inPane(1)), /has seen the held ping/);
    await desk.prompt(inPane(3), false);
    await desk.report(inPane(3), { type: 'ended' });
    await desk.pass(4, () => desk.type(2));
    await desk.pass(63);
    assert.deepEqual(bodies(desk), [['Pane 3']]);
    assert.deepEqual(
      desk.banners.map(({ withdrawn }) => withdrawn),
      [true, true, false],
    );
  });

  it("gives way to its session's next result, but not to a prompt of the agent's or a ping that is off", async () => {
    const desk = new FakeDesk({ NOTIFY_ERROR: 0 });
    desk.type();
    await desk.report(ORIGIN, { type: 'waiting', message: 'Answered since' });
    await desk.finish(ORIGIN, 'First');
    await desk.finish(ORIGIN, 'Second');
    await desk.report(ORIGIN, { type: 'failed', message: 'Off' });
    await desk.report(ORIGIN, { type: 'waiting', message: 'Waiting' });
    await desk.pass(63);
    assert.deepEqual(bodies(desk), [['Second', 'Waiting']]);
  });

  it('outlives its hub, as does a snooze', async () => {
    const desk = new FakeDesk();
    desk.type();
    await desk.finish(ORIGIN);
    desk.restartHub();
    await desk.pass(63);
    assert.deepEqual([bodies(desk), desk.banners.length], [[['All tests pass.']], 1]);
    desk.hub.snooze.set(desk.clock.now() + 60_000);
    desk.restartHub();
    assert.equal(await desk.finish(ORIGIN), 'no ping: pings are snoozed');
    await desk.pass(60);
    await desk.finish(ORIGIN, 'Awake');
    assert.deepEqual(bodies(desk), [['All tests pass.'], ['Awake']]);
  });

  it('says which setting silenced it', async () => {
    assert.equal(await new FakeDesk({ PINGS: 0 }).finish(ORIGIN), 'no ping: PINGS is off');
    assert.equal(await new FakeDesk({ NOTIFY_DONE: 'no' }).finish(ORIGIN), 'no ping: done pings are switched off');
  });

  it('is tried five times at most, also across hubs, and once if trying again is no use', async () => {
    const desk = withoutDesktop();
    desk.phoneFails = { retry: true };
    assert.equal((await desk.notify(ORIGIN, 'Built'))[0]!.result, 'failed');
    desk.restartHub();
    await desk.pass(3000);
    assert.deepEqual([desk.pushedPings.length, desk.hub.dispatcher.holdsPings()], [5, false]);
    desk.phoneFails = { retry: false };
    await desk.notify(ORIGIN, 'Built again');
    assert.deepEqual([desk.pushedPings.length, desk.hub.dispatcher.holdsPings()], [6, false]);
  });

  it('never shares a digest with a ping for another topic', async () => {
    const desk = new FakeDesk();
    desk.type();
    await desk.notify(ORIGIN, 'Mine');
    await desk.notify(ORIGIN, 'Theirs', { overrides: { NTFY_TOPIC: 'team' } });
    await desk.pass(63);
    assert.deepEqual(bodies(desk), [['Mine'], ['Theirs']]);
  });

  it('from a script shows even while the user types in that pane', async () => {
    const desk = new FakeDesk();
    desk.type(1);
    const deliveries = await desk.notify({ ...inPane(1), agent: 'cli' }, 'CI failed');
    const told = deliveries
      .filter(({ result }) => result !== 'skipped')
      .map(({ surface, result }) => `${surface} ${result}`);
    assert.deepEqual(told, ['phone held', 'banner sent']);
  });

  it('leaves no probe running once it is gone', async () => {
    const desk = new FakeDesk();
    await desk.prompt(inPane(1));
    await desk.pass(30);
    assert.equal(desk.probes, 0);
    await desk.finish(inPane(1));
    await desk.pass(40);
    const { probes } = desk;
    await desk.pass(600);
    assert.deepEqual([desk.pushedPings.length, desk.probes], [1, probes]);
  });

  it('costs a morning with six sessions under 20 messages, and none is lost at lunch', async () => {
    const desk = new FakeDesk();
    const panes = [0, 1, 2, 3, 4, 5];
    for (let round = 0; round < 18; round++) {
      for (const pane of panes) {
        await desk.pass(10, () => desk.type(pane));
        await desk.prompt(inPane(pane));
      }
      for (const pane of panes) {
        await desk.pass(80, () => desk.type());
        await desk.finish(inPane(pane), 'Morning');
      }
      const id = await desk.ask(inPane(0), approvalOf());
      await desk.pass(20, () => desk.type());
      desk.hub.requests.answer(id, { status: 'denied' }, 'banner');
      // Coffee, twice.
      await desk.pass(round % 7 === 6 ? 300 : 40);
    }
    for (const pane of panes) await desk.prompt(inPane(pane));
    for (const pane of panes) {
      await desk.pass(pane * 20);
      await desk.finish(inPane(pane), `Lunch ${pane}`);
    }
    await desk.pass(600);
    assert.deepEqual(
      bodies(desk)
        .flat()
        .filter((body) => body !== 'Morning'),
      panes.map((pane) => `Lunch ${pane}`),
    );
    const messages = desk.pushedPings.length + desk.pushedRequests.length;
    assert.ok(messages < 20, `${messages} messages`);
  });
});

describe('one ping for each real finish', () => {
  it('has the start of the last message and the length of the turn', async () => {
    const desk = withoutDesktop();
    await desk.prompt(ORIGIN);
    await desk.pass(240);
    assert.match(await desk.finish(ORIGIN), /^sent the done ping \w+ to the phone: there is no sign of a person$/);
    assert.deepEqual(desk.pushedPings, [[{ title: 'shop: Robot finished in 4 min', body: 'All tests pass.' }]]);
  });

  it('waits two minutes for background work, across hubs, and says what still runs', async () => {
    const desk = withoutDesktop();
    assert.match(await desk.finish(ORIGIN, 'Started it.', ['npm run dev']), /^held .* two minutes/);
    await desk.pass(119);
    desk.restartHub();
    assert.deepEqual(desk.pushedPings, []);
    await desk.pass(1);
    assert.deepEqual(bodies(desk), [['Still running: npm run dev\nStarted it.']]);
  });

  it('is only the last one when the agent wakes itself', async () => {
    const desk = withoutDesktop();
    await desk.finish(ORIGIN, 'Waiting for tests.', ['npm test']);
    await desk.pass(30);
    await desk.prompt(ORIGIN, false);
    await desk.pass(200);
    await desk.finish(ORIGIN);
    assert.deepEqual(bodies(desk), [['All tests pass.']]);
  });

  it('does not wait for background work once the session has ended', async () => {
    const desk = withoutDesktop();
    await desk.finish(ORIGIN, 'Started it.', ['npm run dev']);
    await desk.report(ORIGIN, { type: 'ended' });
    await desk.pass(1);
    assert.equal(desk.pushedPings.length, 1);
  });

  it('is one for a burst of errors, and one more after a new prompt', async () => {
    const desk = withoutDesktop();
    for (let retry = 0; retry < 6; retry++) {
      await desk.report(ORIGIN, { type: 'failed', message: `Error ${retry}` });
      await desk.pass(20);
    }
    await desk.prompt(ORIGIN, false);
    await desk.report(ORIGIN, { type: 'failed', message: 'Again' });
    assert.deepEqual(bodies(desk), [['Error 0'], ['Again']]);
  });

  it('is none for an interrupt, nor for waiting beside a request', async () => {
    const desk = new FakeDesk();
    desk.type();
    await desk.report(ORIGIN, { type: 'interrupted' });
    await desk.report(ORIGIN, { type: 'waiting', message: 'Before' });
    await desk.ask(ORIGIN);
    assert.match(await desk.report(ORIGIN, { type: 'waiting', message: 'After' }), /^no ping: a request/);
    await desk.pass(120);
    assert.deepEqual(desk.pushedPings, []);
    assert.deepEqual(
      desk.banners.map(({ withdrawn }) => withdrawn),
      [true, false],
    );
  });

  it('is an error for an agent that dies in a turn, and none for one that dies at rest', async () => {
    const desk = withoutDesktop();
    await desk.prompt({ ...ORIGIN, pid: 1 }, false);
    await desk.report({ ...ORIGIN, sessionId: 'resting', pid: 2 }, { type: 'started' });
    desk.dead.add(1).add(2);
    await desk.pass(10);
    assert.deepEqual(desk.pushedPings, [
      [{ title: 'shop: Robot failed after 10 s', body: 'Its process ended in the middle of a turn.' }],
    ]);
  });
});

describe('the surface at the desk', () => {
  const inTerminal = { ...ORIGIN, terminal: { pids: [50, 40], variables: {} } };
  const atTerminal = { focused: true, active: true, terminalPids: [40, 41], activeTerminalPid: 40 };

  it('is a toast in the focused window or a banner, never both', async () => {
    const desk = new FakeDesk();
    desk.type();
    await desk.window('front', { focused: true, active: true });
    await desk.window('back', {});
    await desk.ask(ORIGIN);
    await desk.window('front', {});
    await desk.pass(90);
    assert.deepEqual([desk.notices, desk.banners], [[{ window: 'front', type: 'toast-request' }], []]);
    await desk.ask(ORIGIN);
    assert.deepEqual([desk.notices.length, desk.banners.length], [1, 1]);
    desk.banners[0]!.click!();
    assert.equal(desk.notices[1]!.type, 'reveal-inbox');
  });

  it('is a toast when the banner fails', async () => {
    const desk = Object.assign(new FakeDesk(), { bannersFail: true });
    await desk.window('back', {});
    await desk.finish(ORIGIN);
    assert.deepEqual([desk.notices, desk.pushedPings.length], [[{ window: 'back', type: 'toast-ping' }], 1]);
  });

  it('is every one for the test commands, even in a snooze', async () => {
    const desk = new FakeDesk();
    desk.hub.snooze.set(desk.clock.now() + 600_000);
    await desk.window('front', atTerminal);
    await desk.notify(inTerminal, 'Test', { immediate: true });
    await desk.ask(inTerminal, undefined, true);
    assert.deepEqual(
      [desk.pushedPings, desk.pushedRequests, desk.banners, desk.notices].map(({ length }) => length),
      [1, 1, 2, 2],
    );
  });

  it('is the bell only where there is no desktop or editor', async () => {
    const [bare, withEditor, onDesktop, muted] = [
      withoutDesktop(),
      withoutDesktop(),
      new FakeDesk(),
      withoutDesktop({ BELL: 0 }),
    ];
    await withEditor.window('back', {});
    const desks = [bare, withEditor, onDesktop, muted];
    for (const desk of desks) await desk.finish(ORIGIN);
    assert.deepEqual(
      desks.map(({ bells }) => bells.length),
      [1, 0, 0, 0],
    );
  });

  it('loses no ping to an editor that still calls itself active after the user has left', async () => {
    const desk = withoutDesktop();
    await desk.window('front', atTerminal);
    await desk.finish(inTerminal);
    await desk.pass(45);
    assert.deepEqual([desk.notices, desk.pushedPings], [[], []]);
    await desk.window('front', { ...atTerminal, active: false });
    await desk.pass(33);
    assert.equal(desk.pushedPings.length, 1);
  });

  it('drops a ping when the user turns to its terminal in the editor', async () => {
    const desk = withoutDesktop();
    await desk.window('front', { ...atTerminal, activeTerminalPid: 41 });
    await desk.finish(inTerminal);
    await desk.pass(1);
    await desk.window('front', atTerminal);
    assert.deepEqual([desk.notices.length, desk.hub.dispatcher.holdsPings(), desk.pushedPings], [1, false, []]);
  });

  describe('on macOS', () => {
    const GHOSTTY = 'com.mitchellh.ghostty';
    const inGhostty = (sessionId: string) => ({
      ...ORIGIN,
      sessionId,
      terminal: { pids: [], variables: { __CFBundleIdentifier: GHOSTTY } },
    });
    const bannersFor = async (config, tabs: string[], frontApp = GHOSTTY) => {
      const desk = new FakeDesk(config);
      desk.screen.frontApp = frontApp;
      desk.type();
      for (const tab of tabs) {
        desk.ghosttyTab = tab;
        await desk.prompt(inGhostty(tab));
      }
      for (const tab of tabs) await desk.finish(inGhostty(tab), tab);
      return { banners: desk.banners.map(({ body }) => body), asked: desk.tabProbes > 0 };
    };

    it('spares the banner only for the one agent in the frontmost app, and asks Ghostty nothing', async () => {
      assert.deepEqual(await bannersFor({}, ['a']), { banners: [], asked: false });
      assert.deepEqual(await bannersFor({}, ['a'], 'com.apple.Safari'), { banners: ['a'], asked: false });
      assert.deepEqual(await bannersFor({}, ['a', 'b']), { banners: ['a', 'b'], asked: false });
    });

    it('tells tabs apart with GHOSTTY_TABS=1', async () => {
      assert.deepEqual(await bannersFor({ GHOSTTY_TABS: 1 }, ['a', 'b']), { banners: ['a'], asked: true });
    });
  });
});
