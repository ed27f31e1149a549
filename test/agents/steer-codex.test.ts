import assert from 'node:assert/strict';
import { pathsOf } from '../../core/paths';
import { codeOn } from '../phone/desk';
import { needsAgent } from '../rig/agents/agent';
import { machineOf, sitAtDesk } from '../rig/hub-client';
import { needs } from '../rig/programs';
import { until } from '../rig/until';
import { hooksEnd, steer, type Steered } from './steer-session';

const DIALOG = 'Would you like to';
const escalated = (shell: string) => ({
  shell,
  input: { sandbox_permissions: 'require_escalated', justification: 'Why' },
});
const options = ['Postgres', 'SQLite'].map((label) => ({ label, description: `About ${label}` }));
const QUESTION = {
  tool: 'request_user_input',
  input: { questions: [{ id: 'db', header: 'Database', question: 'Which database?', options }] },
};

function allowQuestions({ sandbox }: Pick<Steered, 'sandbox'>) {
  const config = sandbox.read('.codex/config.toml');
  sandbox.write(
    '.codex/config.toml',
    config.replace('[features]', '[features]\ndefault_mode_request_user_input = true'),
  );
}

/** What is the same with and without the app server. */
function sharedCases(session: () => Steered) {
  afterEach(async function () {
    if (this.currentTest?.isFailed()) console.log(await session().terminal.screen());
  });

  it('asks once for a gated command', async () => {
    const s = session();
    s.sandbox.write(s.inProject('drop/file'), 'text');
    const done = await s.turn(escalated('rm -r drop'));
    await (await s.card('rm -r drop', 'Approve')).tap('Approve');
    await done();
    assert.ok(!s.sandbox.exists(s.inProject('drop')));
    assert.deepEqual(await s.audited('rm -r drop'), ['approved phone']);
  });

  it('gives the model the reason for a deny', async () => {
    const s = session();
    const done = await s.turn(s.whenAway(escalated('touch denied')));
    await s.phone.type(`${codeOn(await s.card('touch denied', 'Approve'))} no, use the makefile`);
    await done();
    await s.agent.model.hears('use the makefile');
    assert.ok(!s.sandbox.exists(s.inProject('denied')));
    assert.match((await s.audited('touch denied')).join(), /^denied phone( confirmed)?$/);
  });

  it('answers its own question', async () => {
    const s = session();
    const done = await s.turn(s.whenAway(QUESTION));
    await (await s.card('Which database?', 'SQLite')).tap('SQLite');
    await done();
    assert.match(s.agent.model.results[0]!, /SQLite/);
  });

  it('starts a turn from a reply', async () => {
    const s = session();
    const card = await (await s.turn())();
    const instruction = '--help $(touch injected) "now"';
    s.agent.model.play([{ text: 'Followed up.' }]);
    await s.phone.type(`${codeOn(card)} ${instruction}`);
    await s.phone.nextCard((each) => each.title.includes('agent took it') && each.message.includes(instruction));
    await s.terminal.waitFor(instruction);
    await s.card('Followed up.');
    assert.ok(!s.sandbox.exists('injected'));
  });
}

describe("steering Codex's terminal UI through its app server", function () {
  this.timeout(90_000);
  needsAgent('codex');
  needs('ntfy', 'tmux');

  let s: Steered;
  before(async () => {
    s = await steer('codex', { SHARE_DIFFS: '1' }, async (set) => {
      const { sandbox, agent } = set;
      allowQuestions(set);
      sandbox.write(
        '.codex/config.toml',
        `approval_policy = "on-request"\nsandbox_mode = "read-only"\n${sandbox.read('.codex/config.toml')}`,
      );
      // The server that the daemon runs, without the daemon's 400 MB copy of Codex.
      sandbox.spawn(agent.command[0]!, ['app-server', '--listen', 'unix://'], { env: agent.env });
      await until('the app server', () => sandbox.exists('.codex/app-server-control/app-server-control.sock'));
      return { permissions: 'configured', args: [], first: { dialog: 'Hooks need review', keys: ['2', 'Enter'] } };
    });
  });

  it('takes the phone first, while the dialog shows', async () => {
    const done = await s.turn(escalated('touch by-phone'));
    await s.terminal.waitFor(DIALOG);
    await (await s.card('touch by-phone', 'Approve')).tap('Approve');
    await s.card('Approved from the phone, and the agent took it');
    await done();
    assert.ok(s.sandbox.exists(s.inProject('by-phone')));
    assert.deepEqual(await s.audited('touch by-phone'), ['approved phone confirmed']);
  });

  it('takes the desk first', async () => {
    const done = await s.turn(escalated('touch by-desk'));
    await s.card('touch by-desk', 'Approve');
    await s.terminal.answerDialog(DIALOG, 'y');
    await s.card("Approved in the agent's own dialog");
    await done();
    assert.deepEqual(await s.audited('touch by-desk'), ['approved dialog']);
  });

  it('hears a No at the desk', async () => {
    await s.turn(escalated('touch refused'));
    await s.card('touch refused', 'Approve');
    await s.terminal.answerDialog(DIALOG, 'Escape');
    assert.deepEqual(await s.audited('touch refused'), ['denied dialog']);
  });

  it('shows a patch, and keeps its card valid when the hub is killed', async () => {
    const done = await s.turn({
      shell: "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a.txt\n+hello\n*** End Patch\nEOF",
    });
    const review = await (await s.card('apply_patch a.txt', 'Review')).open('Review');
    const whole = await review.nextCard(/\+hello/);
    await s.sandbox.killHub();
    await sitAtDesk(s.sandbox).request();
    await whole.tap('Approve');
    await done();
    assert.equal(s.sandbox.read(s.inProject('a.txt')), 'hello\n');
  });

  sharedCases(() => s);

  it('sent no waiting ping beside its cards, and leaves no hook behind', async () => {
    assert.deepEqual(
      s.phone.events.filter(({ title }) => title?.includes('is waiting')),
      [],
    );
    await hooksEnd(s.sandbox, /\w/);
  });
});

describe("steering Codex's terminal UI through hooks alone", function () {
  this.timeout(90_000);
  needsAgent('codex');
  needs('ntfy', 'tmux');

  let s: Steered;
  before(async () => {
    s = await steer('codex', {}, (set) => {
      allowQuestions(set);
      return {};
    });
  });

  it('never holds up a user who is at the desk', async () => {
    const done = await s.turn(escalated('touch by-desk'));
    await s.terminal.waitFor(DIALOG);
    await s.card('Needs your permission to run: touch by-desk');
    await s.terminal.answerDialog(DIALOG, 'y');
    await done();
    assert.ok(s.sandbox.exists(s.inProject('by-desk')));
    s.configure({ PHONE_DELAY: '1' });
  });

  it('asks the phone of a user who is away', async () => {
    const done = await s.turn(s.whenAway(escalated('touch by-phone')));
    await (await s.card('touch by-phone', 'Approve')).tap('Approve');
    await done();
    assert.deepEqual(await s.audited('touch by-phone'), ['approved phone']);
    assert.ok(s.sandbox.exists(s.inProject('by-phone')));
  });

  sharedCases(() => s);

  it('says that a reply to a killed session failed, and leaves it for no later turn', async () => {
    const card = await (await s.turn())();
    const running = () => s.sandbox.processes().filter(({ command }) => /codex\S* .*--no-daemon/.test(command));
    for (const { pid } of running()) process.kill(pid, 'SIGKILL');
    await s.phone.type(`${codeOn(card)} too late`);
    await s.phone.nextCard(/sent to the agent[^]*too late/);
    // Spares the wait for the turn that will never begin.
    const desk = sitAtDesk(s.sandbox);
    const { origin } = await desk.sees('the session', ({ sessions }) => sessions[0]);
    await desk.client.call('report', { source: origin, event: { type: 'ended' }, overrides: {} });
    await s.card('but not delivered');
    const log = () => JSON.stringify(s.sandbox.readJsonLines(pathsOf(machineOf(s.sandbox)).hubLog));
    await until('the reply to leave the queue', () => log().includes('took a follow-up back'), { seen: log });
    await hooksEnd(s.sandbox, /\w/);
  });
});
