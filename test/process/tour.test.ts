import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { createSandbox, ROOT } from '../rig/sandbox';

async function takeTour(input: string) {
  const sandbox = await createSandbox({ config: false });
  const env = { TSX_DISABLE_CACHE: '1' };
  const result = await sandbox.run(process.execPath, ['--require', 'tsx/cjs', 'scripts/tour/main.ts'], {
    cwd: ROOT,
    input,
    env,
  });
  assert.equal(result.code, 0, result.stderr);
  assert.deepEqual(readdirSync(sandbox.home), []);
  assert.deepEqual(
    readdirSync(sandbox.tmp).filter((name) => name.startsWith('taskbell')),
    [],
  );
  return result.stdout;
}

describe('the tour', () => {
  it('carries piped answers to the agent, shows the ping, and says how to go on', async () => {
    assert.match(
      await takeTour('2\nyes\n'),
      /A: SQLite[^]*is ordinary[^]*allow: [^]*🔔.*shop[^]*42 tests pass[^]*--install-extension[^]*-- setup/,
    );
  });

  it('takes the end of input as a no', async () => {
    assert.match(await takeTour(''), /dismissed the question[^]*deny: [^]*42 tests pass/);
  });
});
