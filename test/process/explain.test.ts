import assert from 'node:assert/strict';
import { createSandbox } from '../rig/sandbox';

describe('taskbell explain', () => {
  it('needs no set-up, exits 0 either way and runs nothing', async () => {
    const sandbox = await createSandbox({ config: false });
    const risky = await sandbox.taskbell(['explain', '--json', '--', 'rm -rf src']);
    assert.deepEqual(
      [risky.code, JSON.parse(risky.stdout)],
      [0, { risky: true, kind: 'file-delete', reason: 'deletes src/ and everything in it' }],
    );
    const ordinary = await sandbox.taskbell(['explain', '--json', '--', `touch ${sandbox.path('made')}`]);
    assert.deepEqual(
      [ordinary.code, JSON.parse(ordinary.stdout)],
      [0, { risky: false, kind: null, reason: 'does nothing that the gate asks about' }],
    );
    assert.equal(sandbox.exists('made') || sandbox.exists('.taskbell'), false);
  });

  it("says where the command goes when it takes the command's flag for its own", async () => {
    const { code, stderr } = await (await createSandbox()).taskbell(['explain', 'rm', '-rf', 'src']);
    assert.equal(code, 2);
    assert.match(stderr, /^taskbell: unknown option '-rf'\. Put -- before the command.*\n$/);
  });

  it('takes a shell, a folder, and a command as separate words', async () => {
    const sandbox = await createSandbox();
    const windows = await sandbox.taskbell([
      'explain',
      '--shell',
      'powershell',
      '--cwd',
      'C:\\shop',
      '--',
      'ri -r C:\\shop\\docs',
    ]);
    assert.equal(windows.stdout, 'The gate would ask: this deletes docs/ and everything in it (file-delete).\n');
    const words = await sandbox.taskbell(['explain', '--', 'git', 'commit', '-m', 'x; git reset --hard']);
    assert.match(words.stdout, /^The gate would not ask/);
  });

  it("applies the user's rules and GATE_ALL, and reports a faulty rule", async () => {
    const sandbox = await createSandbox({ config: { GATE_ALL: 1 } });
    sandbox.write('.config/taskbell/rules', 'deny make\nblock ls\n');
    const denied = await sandbox.taskbell(['explain', '--', 'make']);
    assert.equal(denied.stdout, 'The gate would deny: this matches your deny rule on line 1 (user-rule).\n');
    assert.match(denied.stderr, /rules, line 2: a rule starts with allow, ask or deny/);
    assert.match((await sandbox.taskbell(['explain', '--', 'ls'])).stdout, /would ask: .*GATE_ALL/);
  });

  it('exits 2 on an unknown shell', async () => {
    const { code, stderr } = await (await createSandbox()).taskbell(['explain', '--shell', 'tcl', '--', 'ls']);
    assert.deepEqual([code, /bash, powershell/.test(stderr)], [2, true]);
  });
});
