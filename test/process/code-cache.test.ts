import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SELF_CHECK } from '../../core/agents/self-check';
import { hasDropBox } from '../../core/hub/drop';
import { RUNTIME_FILES } from '../../core/install/runtime';
import { beforeCommand, fixture, HOOK } from '../rig/hook-calls';
import { sitAtDesk } from '../rig/hub-client';
import { createSandbox, ROOT } from '../rig/sandbox';
import { until } from '../rig/until';

describe("the runtime's bundles", () => {
  it('are ASCII, since one other character doubles the time to load one', () => {
    for (const name of RUNTIME_FILES.filter((file) => file.endsWith('.cjs'))) {
      assert.deepEqual(readFileSync(join(ROOT, 'dist', name), 'utf8').match(/.{0,20}[^\0-\x7f]/g), null, name);
    }
  });
});

describe("the hook's bundle", () => {
  it("loads none of Node's slow modules that its call can do without", async () => {
    const sandbox = await createSandbox({ config: { APPROVALS: 1 } });
    const desk = sitAtDesk(sandbox);
    await desk.sees('a hub', () => true);
    const list = "process.on('exit', () => require('fs').writeSync(2, process.moduleLoadList.join('\\n')))";
    const probe = sandbox.write('probe.cjs', list);
    const slowModules = async (role: string, payload: object) => {
      const args = ['--require', probe, HOOK, 'claude-code', role];
      const { stderr } = await sandbox.run(process.execPath, args, { input: JSON.stringify(payload) });
      return stderr.match(/(?<=^NativeModule )(os|net|crypto|child_process|http|tty|readline)$/gm)?.toSorted();
    };
    assert.deepEqual(await slowModules('gate', beforeCommand(sandbox, 'npm test')), undefined);
    const needed = hasDropBox(process.platform) ? 'os' : 'net,os';
    for (const [role, event] of [
      ['event', 'Stop'],
      ['tool', 'PostToolUse'],
    ] as const) {
      // On a busy machine the hub can be too slow, and the hook then turns to the socket.
      const isLean = async () => String(await slowModules(role, fixture(`claude-code/${event}`))) === needed;
      await until(`a ${role} hook that loads only ${needed}`, isLean);
    }
    const risky = slowModules('gate', beforeCommand(sandbox, 'git push --force'));
    await desk.answer((await desk.request()).id, { status: 'denied' });
    assert.deepEqual(await risky, ['net', 'os']);
  });

  it('is cached by an ordinary command, and not by a call that compiles little of it', async () => {
    const sandbox = await createSandbox();
    await sandbox.taskbell(['setup', '--yes', '--agents', 'claude-code', '--approvals', '--ntfy', 'off']);
    const cachesAfter = async (payload: object) => {
      const input = JSON.stringify(payload);
      const { code } = await sandbox.run(sandbox.path('.taskbell/bin/taskbell'), ['hook', 'claude-code', 'gate'], {
        input,
      });
      assert.equal(code, 0);
      return readdirSync(sandbox.path('.taskbell/runtime'), { recursive: true }).filter((file) =>
        /gate-/.test(String(file)),
      ).length;
    };
    assert.equal(await cachesAfter(SELF_CHECK), 0);
    assert.equal(await cachesAfter(beforeCommand(sandbox, 'ls')), 1);
  });
});
