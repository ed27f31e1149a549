import assert from 'node:assert/strict';
import { lastHeard, readHookCalls, silences } from '../../core/logs/hook-history';
import { pathsOf } from '../../core/paths';
import { fixture, HOOK, HOOK_LOG, startHook } from '../rig/hook-calls';
import { hubClient, machineOf, sitAtDesk } from '../rig/hub-client';
import { createSandbox } from '../rig/sandbox';

const QUIET = { stdout: '', stderr: '', code: 0, signal: null };

describe('an event hook', () => {
  it('starts the hub, hands it a finish of any length, and prints nothing', async () => {
    const sandbox = await createSandbox({ config: { SOUND: 'invalid' } });
    const stop = fixture('claude-code/Stop', { last_assistant_message: `Shipped ${'🔔'.repeat(3_000_000)}` });
    assert.deepEqual(await startHook(sandbox, 'claude-code event', stop).done, QUIET);
    const [session] = (await hubClient(sandbox).snapshot()).sessions;
    assert.deepEqual([session!.state, session!.message!.slice(0, 10)], ['done', 'Shipped 🔔']);
    assert.equal(sandbox.readJsonLines(HOOK_LOG)[0].result, 'reported');
    assert.doesNotMatch(sandbox.read(HOOK_LOG), /Shipped/);
  });

  it('takes a prompt in a headless run for a title, but for no sign of a person', async () => {
    const sandbox = await createSandbox();
    for (const attended of ['0', '1']) {
      const env = { CLAUDE_CODE_SESSION_ATTENDED: attended };
      await startHook(
        sandbox,
        'claude-code event',
        fixture('claude-code/UserPromptSubmit', { session_id: attended }),
        env,
      ).done;
    }
    assert.deepEqual(
      sandbox.readJsonLines(HOOK_LOG).map(({ detail }) => detail),
      ['noted a turn that no person began', 'noted a prompt, so the user is present'],
    );
    assert.equal((await hubClient(sandbox).snapshot()).sessions[0]!.origin.sessionTitle, 'Create the marker file');
  });

  it("takes Codex's notify payload from its argument, and no pane or process from its daemon", async () => {
    const sandbox = await createSandbox();
    const env = { TMUX_PANE: '%1', DISPLAY: ':invalid', CLAUDE_PID: '1' };
    const args = [HOOK, 'codex', 'event', JSON.stringify(fixture('codex/notify'))];
    assert.deepEqual(await sandbox.spawn(process.execPath, args, { env }).done, QUIET);
    const [{ message, origin }] = (await hubClient(sandbox).snapshot()).sessions as [{ message; origin }];
    assert.deepEqual(
      [message, origin.pid, origin.terminal],
      ['Done.', undefined, { pids: [], variables: { DISPLAY: ':invalid' } }],
    );
  });

  it("joins Cursor's last words to its finish, under its own name at Claude Code's entry", async () => {
    const sandbox = await createSandbox();
    for (const name of ['beforeSubmitPrompt', 'afterAgentResponse', 'stop']) {
      await startHook(sandbox, 'claude-code event', fixture(`cursor/${name}`)).done;
    }
    const { origin, state, message } = await sitAtDesk(sandbox).sees('the session', ({ sessions }) => sessions[0]);
    assert.deepEqual([origin.agentName, origin.project, state, message], ['Cursor', 'app', 'done', 'All done.']);
    assert.doesNotMatch(JSON.stringify(origin), /example\.com/);
  });

  it('never fails its agent, and says in the log why it was silent', async () => {
    const sandbox = await createSandbox();
    sandbox.write('.cursor/hooks.json', { hooks: { stop: [{ command: 'taskbell hook cursor event' }] } });
    assert.deepEqual(await startHook(sandbox, 'codex event', 'junk').done, QUIET);
    assert.deepEqual(await startHook(sandbox, 'codex event', fixture('codex/SubagentStop')).done, QUIET);
    assert.equal((await startHook(sandbox, 'claude-code event', fixture('cursor/stop')).done).stdout, '{}\n');
    assert.equal((await startHook(sandbox, 'unknown event', {}).done).code, 0);
    assert.equal(sandbox.hubPid(), undefined);
    const calls = readHookCalls(pathsOf(machineOf(sandbox)));
    assert.deepEqual(
      silences(calls).map(({ detail }) => detail),
      ["the hook's payload could not be read: it is not a JSON object", 'it came from a subagent'],
    );
    assert.equal(lastHeard(calls).get('codex')!.hook, 'SubagentStop');
    assert.match(lastHeard(calls).get('cursor')!.detail, /left to Cursor's own entry/);
  });

  it('counts a ping that the hub withheld as a silence', async () => {
    const sandbox = await createSandbox({ config: { PINGS: '0' } });
    await startHook(sandbox, 'claude-code event', fixture('claude-code/Stop')).done;
    assert.equal(silences(readHookCalls(pathsOf(machineOf(sandbox))))[0]?.detail, 'no ping: PINGS is off');
  });

  it('gives up on a hub that hangs', async () => {
    const sandbox = await createSandbox();
    await hubClient(sandbox).snapshot();
    process.kill(sandbox.hubPid()!, 'SIGSTOP');
    const result = await startHook(sandbox, 'claude-code event', fixture('claude-code/Stop')).done;
    process.kill(sandbox.hubPid()!, 'SIGCONT');
    assert.deepEqual(result, QUIET);
    assert.match(sandbox.readJsonLines(HOOK_LOG)[0].detail, /did not reply/);
  });
});
