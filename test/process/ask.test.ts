import assert from 'node:assert/strict';
import { approvalOf, draftOf } from '../rig/fake-hub';
import { hubClient, sitAtDesk } from '../rig/hub-client';
import { createSandbox } from '../rig/sandbox';

describe('asking from a command', () => {
  it('prints only the answer', async () => {
    const sandbox = await createSandbox();
    const asker = sandbox.taskbell(['ask', 'Where to?', '--options', 'staging, prod'], { input: '1\n' });
    const desk = sitAtDesk(sandbox);
    await desk.answer((await desk.request()).id, { status: 'answered', answers: [['prod']] });
    assert.deepEqual(await asker, { stdout: 'prod\n', stderr: '', code: 0, signal: null });
  });

  it('exits 1 with nothing on stdout when no answer comes', async () => {
    const sandbox = await createSandbox();
    const { stdout, stderr, code } = await sandbox.taskbell(['ask', 'Anyone?'], { env: { ASK_TIMEOUT: '1' } });
    assert.deepEqual([stdout, stderr, code], ['', 'taskbell: Expired with no answer.\n', 1]);
  });

  it('takes piped answers to the test questions', async () => {
    const sandbox = await createSandbox();
    const { stdout, code } = await sandbox.taskbell(['test-ask', '--multi'], { input: 'maybe\nno\n1 3\nfix/cart' });
    assert.match(
      stdout,
      /not one of the options[^]*Answered in the terminal:\n {2}No\n {2}Lint, Build\n {2}fix\/cart\n$/,
    );
    assert.equal(code, 0);
  });

  it('waits for another surface when its input has ended', async () => {
    const sandbox = await createSandbox();
    const asker = sandbox.taskbell(['test-ask', '--free']);
    const desk = sitAtDesk(sandbox);
    await desk.answer((await desk.request()).id, { status: 'answered', answers: [['hello']] });
    assert.match((await asker).stdout, /Answered in the editor:\n {2}hello\n$/);
  });

  const mistakes: [string[], Record<string, string>, RegExp][] = [
    [['ask'], {}, /missing required argument 'question'.*--help/],
    [['nofity', 'x'], {}, /unknown command.*notify/],
    [['notify', 'x', '--event', 'a b'], {}, /event name/],
    [['test-notify'], { PHONE_DELAY: 'soon' }, /PHONE_DELAY in the environment must be a whole number/],
  ];
  for (const [args, env, expected] of mistakes) {
    it(`exits 2 with one line for ${args.join(' ')}`, async () => {
      const { stderr, code } = await (await createSandbox()).taskbell(args, { env });
      assert.match(stderr, expected);
      assert.deepEqual([code, stderr.trimEnd().split('\n').length], [2, 1]);
    });
  }
});

describe('the inbox and grants through a pipe', () => {
  it('lists a request without its nonce, and approves nothing', async () => {
    const sandbox = await createSandbox();
    const asking = hubClient(sandbox).ask(draftOf(approvalOf('rm -rf \x1b[2Ksrc')));
    await asking.opened;
    const { stdout } = await sandbox.taskbell(['inbox'], { input: '1\nyes\n' });
    assert.match(stdout, /1 waiting[^]*rm -rf ⟨U\+001B⟩\[2Ksrc/);
    const json = (await sandbox.taskbell(['inbox', '--json'])).stdout;
    assert.deepEqual([JSON.parse(json).requests.length, JSON.parse(json).sessions[0].state], [1, 'waiting']);
    assert.doesNotMatch(json, /nonce/);
    asking.withdraw('done');
    assert.equal((await asking.outcome).status, 'withdrawn');
  });

  it('approves a granted command again until the grant is revoked', async () => {
    const sandbox = await createSandbox();
    const [agent, desk] = [hubClient(sandbox), sitAtDesk(sandbox)];
    const first = draftOf(approvalOf());
    await agent.ask(first).opened;
    await desk.answer(first.id, { status: 'approved', scope: 'session' });
    assert.deepEqual(await agent.ask(draftOf(approvalOf())).outcome, {
      status: 'approved',
      scope: 'once',
      surface: 'grant',
    });

    const [grant] = JSON.parse((await sandbox.taskbell(['grants', '--json'])).stdout);
    assert.equal(grant.command, 'rm -rf src');
    assert.match((await sandbox.taskbell(['grants', '--revoke', grant.id])).stdout, /^Revoked/);
    const third = draftOf(approvalOf());
    const asking = agent.ask(third);
    await asking.opened;
    await desk.answer(third.id, { status: 'denied' });
    assert.equal((await asking.outcome).status, 'denied');
  });
});
