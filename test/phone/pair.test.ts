import assert from 'node:assert/strict';
import { checkServer } from '../../core/phone/check-server';
import { Settings } from '../../core/settings/settings';
import { startFaultProxy } from '../rig/fault-proxy';
import { type Ntfy, startNtfy } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { needs } from '../rig/programs';
import { CONFIG, createSandbox, type Sandbox, TASKBELL } from '../rig/sandbox';
import { openTerminal } from '../rig/tmux';

const topicIn = (sandbox: Sandbox) => /NTFY_TOPIC="(.*)"/.exec(sandbox.read(CONFIG))?.[1];
const check = (config: Record<string, string>) => checkServer(new Settings('config', '', config));

describe('taskbell pair', () => {
  needs('ntfy', 'tmux');
  let ntfy: Ntfy;
  before(async () => {
    ntfy = await startNtfy();
  });

  it('works without a terminal, keeps its topic, and replaces it on --rotate', async () => {
    const sandbox = await createSandbox();
    const android = await sandbox.taskbell(['pair', '--phone', 'android']);
    const topic = topicIn(sandbox)!;
    assert.equal(android.code, 0);
    assert.match(android.stdout, new RegExp(`█[^]*ntfy://127.0.0.1:\\d+/${topic}[^]*Topic: +${topic}`));

    const ios = await sandbox.taskbell(['pair', '--phone', 'ios']);
    assert.match(ios.stdout, new RegExp(`App Store[^]*Topic: +${topic}`));
    assert.doesNotMatch(ios.stdout, /█/);

    const rotated = await sandbox.taskbell(['pair', '--rotate']);
    assert.notEqual(topicIn(sandbox), topic);
    assert.match(rotated.stdout, new RegExp(`iPhone[^]*Topic: +${topicIn(sandbox)}`));
  });

  it('refuses an unknown phone, and a rotation that the environment would hide', async () => {
    const sandbox = await createSandbox({ config: { NTFY_TOPIC: 'kept' } });
    assert.equal((await sandbox.taskbell(['pair', '--phone', 'pager'])).code, 2);
    const hidden = await sandbox.taskbell(['pair', '--rotate'], { env: { NTFY_TOPIC: 'other' } });
    assert.deepEqual([hidden.code, topicIn(sandbox)], [2, 'kept']);
  });

  it('asks which phone and ends with a real tap', async () => {
    const sandbox = await createSandbox({ config: { NTFY_SERVER: ntfy.url } });
    const terminal = await openTerminal(sandbox, [process.execPath, TASKBELL, 'pair']);
    await terminal.waitFor('Which phone');
    await terminal.press('Down', 'Enter');
    await terminal.waitFor('Press Enter to skip');
    await (await startPhone(ntfy, 'ios', topicIn(sandbox))).tap('It works');
    await terminal.waitFor('Your phone is paired.');
    assert.equal(await terminal.exitCode(), 0);
    assert.match(sandbox.read(CONFIG), /PHONE_OS="ios"/);
  });

  it('lets the tap be skipped', async () => {
    const sandbox = await createSandbox({ config: { NTFY_SERVER: ntfy.url } });
    const terminal = await openTerminal(sandbox, [process.execPath, TASKBELL, 'pair', '--phone', 'android']);
    await terminal.answerDialog(/Press Enter to skip\.\s*$/, 'Enter');
    await terminal.waitFor('Skipped.');
    assert.equal(await terminal.exitCode(), 0);
  });

  it('says so and goes on when the server is silent', async () => {
    const proxy = await startFaultProxy(ntfy.url);
    proxy.fault = 'silence';
    const sandbox = await createSandbox({ config: { NTFY_SERVER: proxy.url } });
    const terminal = await openTerminal(sandbox, [process.execPath, TASKBELL, 'pair', '--phone', 'ios']);
    await terminal.waitFor(/no answer in time[^]*Going on without a test/);
    assert.equal(await terminal.exitCode(), 0);
  });
});

describe('the check of a server', () => {
  needs('ntfy');

  it('names a missing or wrong token, a missing right and a wrong address', async () => {
    const ntfy = await startNtfy({ protected: true });
    assert.match(Object.values(await check(ntfy.config)).join(), /^ok,/);
    const faults: [Record<string, string>, RegExp][] = [
      [{ NTFY_TOKEN: '' }, /denied access \(403\)\. Set NTFY_TOKEN/],
      [{ NTFY_TOKEN: `tk_${'x'.repeat(29)}` }, /refused the login \(401\)/],
      [{ NTFY_TOPIC: 'another' }, /denied access \(403\)\. Give the token's user/],
      [{ NTFY_SERVER: `${ntfy.url}/a/b` }, /did not answer like an ntfy server/],
    ];
    for (const [change, cause] of faults) {
      const { state, detail } = await check({ ...ntfy.config, ...change });
      assert.match(`${state}: ${detail}`, new RegExp(`^failed: .*${cause.source}`));
    }
    assert.deepEqual(await ntfy.events(), []);
  });

  it('follows the quota down', async () => {
    const ntfy = await startNtfy({ config: { 'visitor-message-daily-limit': 2 } });
    const states = [(await check(ntfy.config)).state];
    for (const message of ['one', 'two']) {
      await ntfy.publish({ message });
      states.push((await check(ntfy.config)).state);
    }
    assert.deepEqual(states, ['ok', 'low', 'failed']);
  });
});
