import assert from 'node:assert/strict';
import { routingOf } from '../../core/phone/route';
import { Settings } from '../../core/settings/settings';
import { CONFIG, createSandbox } from '../rig/sandbox';
import { assertVerdict, gate } from './scene';

const mistypings = (name: string, value: string) => [
  `${name} ${value}`,
  `${name}\t"${value}"`,
  `${name}:${value}`,
  `${name}＝${value}`,
  `${name}=“${value}”`,
  `"${name}": "${value}",`,
  `set ${name}=${value}`,
  `$env:${name} = "${value}"`,
  `- ${name}=${value}`,
  `\u200b${name}=${value}`,
  `${name.replace('_', '-')}=${value}`,
  `${name.replace('_', ' ')}=${value}`,
  `${name.replace('_', '')}=${value}`,
  `${name.slice(0, -1)}=${value}`,
  `TASKBELL_${name}=${value}`,
  `SOUND=1 ${name}=${value}`,
  `TITLE_DONE="an open quote\n${name}=${value}\nTITLE_ERROR=closed"`,
];

describe('a config line that was meant as a setting', () => {
  it('never leaves GATE_ALL off in silence', () => {
    for (const text of [...mistypings('GATE_ALL', '1'), 'GATE_ALL', 'GATE_ALL="0"\nGATE_ALL 1']) {
      assert.match(new Settings('config', text).problems(['GATE_ALL']).join(), /GATE_ALL/, text);
    }
  });

  it('never leaves the default server in use, or gives it the token', () => {
    const server = 'https://push.example.com';
    for (const line of [...mistypings('NTFY_SERVER', server), `NTFY_URL=${server}`, `NTFY_SERVER=\n${server}`]) {
      const text = `NTFY_TOPIC=secret\nNTFY_TOKEN=tk_secret\n${line}`;
      assert.equal(routingOf(new Settings('config', text)).state, 'failed', line);
      assert.equal(new Settings('config', text, { NTFY_SERVER: 'https://ntfy.sh' }).get('NTFY_TOKEN'), null, line);
    }
  });

  it('never leaves pushes in clear', () => {
    for (const line of ['ENCRYPT 1', 'ENCRYPTION=1', 'ENCRYPTED=yes']) {
      assert.equal(routingOf(new Settings('config', `NTFY_TOPIC=secret\n${line}`)).state, 'failed', line);
    }
  });

  it('is told apart from comments, wording and keys that this version does not know', () => {
    const lines = [
      '# GATE_ALL 1',
      '; GATE_ALL=1',
      '// NTFY_SERVER=x',
      '[taskbell]',
      'NTFY_PRIORITY=5',
      'SOUND=1 # BELL=1',
    ];
    for (const line of [...lines, 'TITLE_DONE="Set GATE_ALL=1"', 'HTTP_PROXY=http://proxy.example.com']) {
      assert.deepEqual(new Settings('config', `NTFY_TOPIC=secret\n${line}`).problems(), [], line);
    }
  });

  it('denies risky commands and stops a command, with its line number', async () => {
    const sandbox = await createSandbox({ config: { APPROVALS: 0 } });
    sandbox.write(CONFIG, `${sandbox.read(CONFIG)}APPROVALS 1\n`);
    const advice = /Line 3 of .*config does not set APPROVALS\. Write APPROVALS="value"/;
    await assertVerdict(gate(sandbox), 'deny', advice);
    const { code, stderr } = await sandbox.taskbell(['notify', 'Hello']);
    assert.equal(code, 2);
    assert.match(stderr, advice);
  });
});
