import assert from 'node:assert/strict';
import { join } from 'node:path';
import { needsExtensionHost, runHostSuite } from '../rig/host-suite';
import { createSandbox } from '../rig/sandbox';

describe('the suite in the extension host', function () {
  this.timeout(240_000);
  needsExtensionHost();

  it("passes, and activation changes no agent's config", async () => {
    const sandbox = await createSandbox();
    await sandbox.taskbell(['setup', '--yes', '--agents', 'claude-code', '--ntfy', 'off']);
    sandbox.write('.taskbell/runtime.json', { ...sandbox.readJson('.taskbell/runtime.json'), version: '0.0.1' });
    sandbox.write('.taskbell/runtime/mcp.cjs', '// an older version');
    const configs = () => ['.claude.json', '.claude/settings.json'].map((file) => sandbox.read(file));
    const before = configs();
    assert.equal((await runHostSuite(sandbox, join(__dirname, 'extension.host.ts'))).length, 5);
    assert.deepEqual(configs(), before);
  });
});
