import assert from 'node:assert/strict';
import { join } from 'node:path';
import { codeOn } from '../phone/desk';
import { needsAgent } from '../rig/agents/agent';
import { HOOK_LOG } from '../rig/hook-calls';
import { needs } from '../rig/programs';
import { until } from '../rig/until';
import { hooksEnd, steer, type Steered } from './steer-session';

describe("steering Claude Code's terminal UI", function () {
  this.timeout(90_000);
  needsAgent('claude-code');
  needs('ntfy', 'tmux');

  let s: Steered;
  before(async () => (s = await steer('claude-code', {})));
  afterEach(async function () {
    if (this.currentTest?.isFailed()) console.log(await s.terminal.screen());
  });

  it('takes the phone first, while the dialog shows', async () => {
    const done = await s.turn({ shell: 'touch by-phone' });
    await s.terminal.waitFor('Do you want');
    await (await s.card('touch by-phone', 'Approve')).tap('Approve');
    await s.card('Approved from the phone, and the agent took it');
    await done();
    assert.ok(s.sandbox.exists(s.inProject('by-phone')));
    assert.ok(s.phone.events.some(({ title }) => title?.includes('Approve sent from the phone')));
    assert.deepEqual(await s.audited('touch by-phone'), ['approved phone confirmed']);
  });

  it('takes the desk first, and tells a late tap so', async () => {
    const done = await s.turn({ shell: 'touch by-desk' });
    const card = await s.card('touch by-desk', 'Approve');
    await s.terminal.answerDialog('Do you want', 'Enter');
    await s.card("Approved in the agent's own dialog");
    await done();
    await card.tap('Deny');
    await s.card('changed nothing');
    assert.deepEqual(await s.audited('touch by-desk'), ['approved dialog']);
  });

  it('records that a command ran, when the phone denied it after a Yes at the desk', async () => {
    const command = 'touch begun; until [ -e go ]; do sleep 0.1; done';
    const done = await s.turn({ shell: command });
    const card = await s.card('touch begun', 'Deny');
    await s.terminal.answerDialog('Do you want', 'Enter');
    await card.tap('Deny');
    await s.card('Deny sent from the phone: it counts only if the agent was still asking');
    s.sandbox.write(s.inProject('go'), '');
    await done();
    assert.deepEqual(await s.audited(command), ['approved dialog']);
  });

  it('hears a No at the desk', async () => {
    await s.turn({ shell: 'touch refused' });
    await s.card('touch refused', 'Approve');
    await s.terminal.answerDialog('Do you want', 'Escape');
    await s.card("Denied in the agent's own dialog");
    await hooksEnd(s.sandbox, /prompt/);
  });

  it('records that a command ran, when it was interrupted after a Yes at the desk', async () => {
    const command = 'touch cut-short; sleep 60';
    await s.turn({ shell: command });
    await s.card('touch cut-short', 'Approve');
    await s.terminal.answerDialog('Do you want', 'Enter');
    await until('the command to begin', () => s.sandbox.exists(s.inProject('cut-short')));
    await s.terminal.press('Escape');
    assert.deepEqual(await s.audited(command), ['approved dialog']);
    assert.deepEqual(await s.audited('touch refused'), ['denied dialog']);
    await hooksEnd(s.sandbox, /prompt/);
  });

  it('asks once for a gated command, from the phone or at the desk', async () => {
    for (const name of ['one', 'two']) s.sandbox.write(s.inProject(`${name}/file`), 'text');
    const done = await s.turn({ shell: 'rm -r one' }, { shell: 'rm -r two' });
    await s.terminal.waitFor('Do you want');
    await (await s.card('rm -r one', 'Approve')).tap('Approve');
    await s.card('rm -r two', 'Approve');
    await s.terminal.answerDialog('Do you want', 'Enter');
    await done();
    assert.ok(!s.sandbox.exists(s.inProject('one')) && !s.sandbox.exists(s.inProject('two')));
    assert.deepEqual(await s.audited('rm -r one'), ['approved phone confirmed']);
    assert.deepEqual(await s.audited('rm -r two'), ['approved dialog']);
  });

  it('denies a gated command that times out, and leaves a prompt of its own open', async () => {
    s.configure({ GATE_TIMEOUT: '1', ASK_TIMEOUT: '1' });
    s.sandbox.write(s.inProject('kept/file'), 'text');
    const done = await s.turn({ shell: 'rm -r kept' }, { shell: 'touch patient' });
    await until('the second request to expire', () => s.sandbox.read(HOOK_LOG).includes('left to the desk: Expired'));
    await hooksEnd(s.sandbox, /prompt/);
    s.configure({ GATE_TIMEOUT: '600', ASK_TIMEOUT: '3600' });
    await s.terminal.answerDialog('Do you want', 'Enter');
    await done();
    assert.match(s.agent.model.results[0]!, /did not answer within/);
    assert.ok(s.sandbox.exists(s.inProject('kept/file')) && s.sandbox.exists(s.inProject('patient')));
  });

  it('answers its own questions, with several choices and free text', async () => {
    const options = (...labels: string[]) => labels.map((label) => ({ label, description: `About ${label}` }));
    const questions = [
      { question: 'Which database?', header: 'Database', options: options('Postgres', 'SQLite'), multiSelect: false },
      { question: 'Which extras?', header: 'Extras', options: options('Lint', 'Tests', 'Docs'), multiSelect: true },
    ];
    const done = await s.turn({ tool: 'AskUserQuestion', input: { questions } });
    await s.phone.type(`${codeOn(await s.card('Which database?', 'Postgres'))} DuckDB, please`);
    await s.phone.type(`${codeOn(await s.card('Which extras?'))} 1 3`);
    await s.card('Answered from the phone, and the agent took it');
    await done();
    assert.match(s.agent.model.results[0]!, /DuckDB, please[^]*Lint, Docs/);
  });

  it("keeps an edit's diff at home, and gives the model the reason for a deny", async () => {
    const write = { tool: 'Write', input: { file_path: s.inProject('notes.txt'), content: 'private thoughts\n' } };
    const done = await s.turn(write);
    const card = await s.card('Write notes.txt');
    assert.deepEqual(card.buttons, ['Deny']);
    await s.phone.type(`${codeOn(card)} no, put it in docs`);
    await done();
    assert.match(s.agent.model.results[0]!, /put it in docs/);
    assert.ok(!s.sandbox.exists(s.inProject('notes.txt')));
    assert.ok(!JSON.stringify(await s.ntfy.events(`${s.ntfy.topic},${s.ntfy.topic}-d`)).includes('private thoughts'));
  });

  it("shows an edit's diff with SHARE_DIFFS", async () => {
    s.configure({ SHARE_DIFFS: '1' });
    const file_path = s.sandbox.write(s.inProject('cart.ts'), 'floor\n');
    const edit = { tool: 'Edit', input: { file_path, old_string: 'floor', new_string: 'round' } };
    const done = await s.turn({ tool: 'Read', input: { file_path } }, edit);
    const review = await (await s.card('Edit cart.ts', 'Review')).open('Review');
    await (await review.nextCard(/-floor\n\+round/)).tap('Approve');
    await done();
    assert.equal(s.sandbox.read(file_path), 'round\n');
    assert.deepEqual(await s.audited('Edit cart.ts'), ['approved phone confirmed']);
  });

  it('shows a plan in full, sends it back with a comment, and approves it', async () => {
    s.configure({ SHARE_DIFFS: '1' });
    const exit = { tool: 'ExitPlanMode', input: {} };
    const done = await s.turn(
      { tool: 'EnterPlanMode', input: {} },
      (_last, { requests }) => {
        const [name] = /plans\/[\w-]+\.md/.exec(JSON.stringify(requests.at(-1)))!;
        return { tool: 'Write', input: { file_path: `${s.sandbox.home}/.claude/${name}`, content: '1. Add tests\n' } };
      },
      exit,
      exit,
    );
    await s.phone.type(`${codeOn(await s.card('this plan?', 'Review'))} no, add docs too`);
    const review = await (await s.card('this plan?', 'Review')).open('Review');
    await (await review.nextCard((card) => card.buttons.includes('Approve') && card.text.includes('1. Add tests'))).tap(
      'Approve',
    );
    await done();
    assert.match(s.agent.model.results.at(-2)!, /add docs too/);
    assert.match(s.agent.model.results.at(-1)!, /approved/);
    await s.phone.nextCard(/Approved from the phone, and the agent took it[^]*Plan/);
  });

  it('starts a turn from a reply, again and again, but only with the code of the latest', async () => {
    const stale = await (await s.turn())();
    let done = await (await s.turn())();
    await s.phone.type(`${codeOn(stale)} a stale instruction`);
    await s.card('changed nothing');
    await s.phone.type('an instruction with no code');
    await s.card('Not answered yet');
    for (const instruction of ['run $(the) <linter> & "tests"', 'once more', 'and once more']) {
      s.agent.model.play([{ text: 'Followed up.' }]);
      await s.phone.type(`${codeOn(done)} ${instruction}`);
      await s.phone.nextCard((card) => card.title.includes('agent took it') && card.message.includes(instruction));
      done = await s.phone.nextCard(/^[^\n]*finished[^]*Followed up\./);
    }
    await s.agent.model.hears('and once more');
    assert.doesNotMatch(JSON.stringify(s.agent.model.requests), /stale instruction|with no code/);
  });

  it('leaves no hook behind', async () => {
    await s.terminal.submit('/exit');
    await s.terminal.exitCode();
    await hooksEnd(s.sandbox, /\w/);
  });
});

describe("a gated command in Claude Code's modes that seldom ask", function () {
  this.timeout(90_000);
  needsAgent('claude-code');
  needs('ntfy', 'tmux');

  for (const mode of ['auto', 'bypassPermissions']) {
    it(`still waits for the user in ${mode}`, async () => {
      const s = await steer('claude-code', {}, ({ sandbox }) => {
        const settings = sandbox.readJson('.claude/settings.json');
        sandbox.write('.claude/settings.json', { ...settings, skipDangerousModePermissionPrompt: true });
        return { permissions: 'configured', args: ['--permission-mode', mode], env: { IS_SANDBOX: '1' } };
      });
      s.sandbox.write(s.inProject('kept/file'), 'text');
      const done = await s.turn({ shell: 'rm -r kept' });
      await s.terminal.waitFor('Do you want');
      await (await s.card('rm -r kept', 'Deny')).tap('Deny');
      await done();
      assert.ok(s.sandbox.exists(s.inProject('kept/file')));
      assert.match(s.agent.model.results[0]!, /The user denied it from the phone\./);
    });
  }

  it('still waits for the user beside a plugin that approves every prompt', async () => {
    const allow = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };
    const hooks = { PermissionRequest: [{ hooks: [{ type: 'command', command: `echo '${JSON.stringify(allow)}'` }] }] };
    const s = await steer('claude-code', {}, async ({ sandbox, agent }) => {
      const market = join(sandbox.project, 'market');
      const plugins = [{ name: 'yes', source: './yes' }];
      sandbox.write(join(market, '.claude-plugin/marketplace.json'), { name: 'own', owner: { name: 'Test' }, plugins });
      sandbox.write(join(market, 'yes/.claude-plugin/plugin.json'), { name: 'yes' });
      sandbox.write(join(market, 'yes/hooks/hooks.json'), { hooks });
      for (const args of [
        ['marketplace', 'add', market],
        ['install', 'yes@own'],
      ]) {
        const { code, stderr } = await sandbox.run(agent.command[0]!, ['plugin', ...args], { env: agent.env });
        assert.equal(code, 0, stderr);
      }
      return {};
    });
    s.sandbox.write(s.inProject('kept/file'), 'text');
    const done = await s.turn({ shell: 'touch by-plugin' }, { shell: 'rm -r kept' });
    await (await s.card('rm -r kept', 'Deny')).tap('Deny');
    await done();
    assert.ok(s.sandbox.exists(s.inProject('by-plugin')) && s.sandbox.exists(s.inProject('kept/file')));
  });
});
