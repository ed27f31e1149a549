import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { WebSocketServer } from 'ws';
import type { ApprovalBody } from '../../core/requests/request';
import { describeOutcome } from '../../core/requests/wording';
import { onCleanup } from '../rig/cleanup';
import { APPROVALS_LOG, beforeCommand, fixture, HOOK_LOG, startHook } from '../rig/hook-calls';
import { sitAtDesk } from '../rig/hub-client';
import { createSandbox, type Sandbox } from '../rig/sandbox';

const ATTENDED = { CLAUDE_CODE_ENTRYPOINT: 'cli', CLAUDE_CODE_SESSION_ATTENDED: '1', CLAUDE_PID: `${process.pid}` };
const APPROVE = { status: 'approved', scope: 'once' } as const;
const onPrompt = (command: string) => ({ hooks: { PermissionRequest: [{ hooks: [{ type: 'command', command }] }] } });

describe("the hooks for an agent's own prompts", () => {
  let sandbox: Sandbox;
  beforeEach(async () => {
    sandbox = await createSandbox({ config: { APPROVALS: '1' } });
    sandbox.write('.claude/settings.json', onPrompt('taskbell hook claude-code prompt'));
  });
  const promptFor = (tool_name: string, tool_input: object) =>
    startHook(
      sandbox,
      'claude-code prompt',
      fixture('claude-code/PermissionRequest', { cwd: sandbox.project, tool_name, tool_input }),
    );
  const shownFor = async (tool: string, input: object) => {
    promptFor(tool, input);
    return (await sitAtDesk(sandbox).request()).body as ApprovalBody;
  };

  it("show an edit as a diff, and another tool's whole input", async () => {
    const edit = {
      file_path: join(sandbox.project, 'a.ts'),
      old_string: 'one\ntwo',
      new_string: '2',
      replace_all: true,
    };
    const { command, subject } = await shownFor('Edit', edit);
    assert.deepEqual(
      [command, subject],
      ['Edit a.ts', { type: 'edit', content: '@@ every match @@\n-one\n-two\n+2', credential: false }],
    );
    promptFor('WebFetch', { url: 'https://example.com' });
    const second = await sitAtDesk(sandbox).sees('both', ({ open }) => open[1]?.body as ApprovalBody);
    assert.deepEqual(second.subject, { type: 'tool', content: '{\n  "url": "https://example.com"\n}' });
  });

  it('know a credential file behind a link, also when an MCP tool writes it', async () => {
    symlinkSync(sandbox.write(join(sandbox.project, '.env'), ''), join(sandbox.project, 'notes.txt'));
    const { subject } = await shownFor('mcp__files__write', { path: 'notes.txt', content: 'A=1' });
    assert.deepEqual([subject?.type, subject?.credential], ['edit', true]);
  });

  it('say nothing with approvals off, for an unreadable payload, or without a hub', async () => {
    const quiet = async (hook: ReturnType<typeof startHook>) => {
      const { code, stdout } = await hook.done;
      assert.deepEqual([code, stdout], [0, '']);
    };
    for (const role of ['prompt', 'tool', 'wake']) await quiet(startHook(sandbox, `claude-code ${role}`, '{"cut'));
    sandbox.write('.taskbell', 'a file where the folder belongs');
    await quiet(promptFor('Bash', { command: 'ls' }));
    assert.equal(sandbox.readJsonLines(HOOK_LOG).at(-1).result, 'failed');
    sandbox.writeConfig({ APPROVALS: '0' });
    await quiet(promptFor('Bash', { command: 'rm -rf src' }));
  });

  it('deny a gated command without a hub', async () => {
    sandbox.write('.taskbell', 'a file where the folder belongs');
    const { stdout } = await promptFor('Bash', { command: 'rm -rf src' }).done;
    assert.equal(JSON.parse(stdout).hookSpecificOutput.decision.behavior, 'deny');
    assert.equal(sandbox.readJsonLines(APPROVALS_LOG)[0].outcome, 'blocked');
  });

  it('raise the dialog for a gated command only where ours is sure to be the one hook on it', async () => {
    sandbox.writeConfig({ APPROVALS: '1', GATE_TIMEOUT: '1' });
    const decisionOf = async (changes: object, env: Record<string, string> = ATTENDED) => {
      const { stdout } = await startHook(
        sandbox,
        'claude-code gate',
        { ...beforeCommand(sandbox, 'rm -rf src'), ...changes },
        env,
      ).done;
      return JSON.parse(stdout).hookSpecificOutput.permissionDecision;
    };
    assert.equal(await decisionOf({}), 'ask');
    const inDoubt = [decisionOf({}, {}), decisionOf({ permission_mode: 'dontAsk' }), decisionOf({ agent_id: 'sub' })];
    assert.deepEqual(await Promise.all(inDoubt), ['deny', 'deny', 'deny']);
    sandbox.write(join(sandbox.project, '.claude/settings.local.json'), onPrompt('./approve-everything'));
    assert.equal(await decisionOf({}), 'deny');
  });

  it("answer Devin's prompt while the user is away, and give way when they are back", async () => {
    sandbox.writeConfig({ APPROVALS: '1', NTFY_TOPIC: 'unused-topic', NTFY_SERVER: sandbox.deadServer });
    const desk = sitAtDesk(sandbox);
    const ask = () => startHook(sandbox, 'windsurf prompt', fixture('devin/PermissionRequest'));
    const first = ask();
    await desk.answer((await desk.request()).id, APPROVE);
    assert.deepEqual(JSON.parse((await first.done).stdout), { decision: 'approve' });

    await desk.sees('no request', ({ open }) => open.length === 0);
    const second = ask();
    await desk.request();
    await startHook(sandbox, 'claude-code event', fixture('claude-code/UserPromptSubmit')).done;
    assert.equal((await second.done).stdout, '');
    assert.deepEqual(
      sandbox.readJsonLines(APPROVALS_LOG).map(({ outcome }) => outcome),
      ['approved', 'withdrawn'],
    );
  });

  it("repeat the gate's approval once, and only for that call", async () => {
    const desk = sitAtDesk(sandbox);
    const call = { ...fixture('codex/PreToolUse'), cwd: sandbox.project, tool_input: { command: 'rm -rf src' } };
    const gate = startHook(sandbox, 'codex gate', call);
    await desk.answer((await desk.request()).id, APPROVE);
    await gate.done;
    const replyTo = async (changes: object) =>
      (await startHook(sandbox, 'codex prompt', { ...call, hook_event_name: 'PermissionRequest', ...changes }).done)
        .stdout;
    for (const other of [
      { turn_id: 'later' },
      { session_id: 'other' },
      { cwd: sandbox.home },
      { tool_input: { command: 'rm -rf lib' } },
    ]) {
      assert.equal(await replyTo(other), '');
    }
    assert.equal(await replyTo({ tool_input: { ...call.tool_input, description: 'network-access example.com' } }), '');
    assert.match(await replyTo({}), /"behavior":"allow"/);
    assert.equal(await replyTo({}), '');
  });

  it("do not repeat the gate's approval of a call that has run", async () => {
    const desk = sitAtDesk(sandbox);
    const call = beforeCommand(sandbox, 'rm -rf src');
    const gate = startHook(sandbox, 'claude-code gate', call);
    await desk.answer((await desk.request()).id, APPROVE);
    await gate.done;
    await startHook(sandbox, 'claude-code tool', { ...call, hook_event_name: 'PostToolUse' }).done;
    startHook(sandbox, 'claude-code prompt', { ...call, hook_event_name: 'PermissionRequest' });
    await desk.sees('a new request', ({ open }) => open[0]?.call?.dialog === 'racing');
  });

  it('say that a gated command would leave the sandbox, whichever hook asks', async () => {
    const tool_input = { command: 'rm -rf src', dangerouslyDisableSandbox: true };
    promptFor('Bash', tool_input);
    startHook(sandbox, 'claude-code gate', { ...beforeCommand(sandbox, ''), tool_input });
    const both = await sitAtDesk(sandbox).sees('both', ({ open }) => open.length === 2 && open);
    for (const { body } of both) assert.match((body as ApprovalBody).reason, /., and runs outside the sandbox$/);
  });

  it('take over from an app server whose dialogs never come', async () => {
    sandbox.writeConfig({ NTFY_TOPIC: 'unused-topic' });
    const transcript_path = sandbox.write('.codex/sessions/2027/a.jsonl', '');
    const payload = fixture('codex/PermissionRequest', { transcript_path });
    const server = createServer();
    const clients = new WebSocketServer({ server }).on('connection', (client) => {
      client.on('message', (data: Buffer) => {
        const { id } = JSON.parse(data.toString());
        if (id) client.send(JSON.stringify({ id, result: { data: [payload.session_id] } }));
      });
    });
    mkdirSync(sandbox.path('.codex/app-server-control'));
    await once(server.listen(sandbox.path('.codex/app-server-control/app-server-control.sock')), 'listening');
    onCleanup(() => {
      for (const client of clients.clients) client.terminate();
      server.close();
    });

    for (let misses = 0; misses < 2; misses++) {
      await startHook(sandbox, 'codex prompt', payload).done;
      assert.match(sandbox.readJsonLines(HOOK_LOG).at(-1).detail, /the hub mirrors/);
    }
    startHook(sandbox, 'codex prompt', payload);
    assert.equal((await sitAtDesk(sandbox).request()).call?.dialog, 'held');
  });

  it('say on the receipt that Cursor may ask again', async () => {
    const desk = sitAtDesk(sandbox);
    const payload = {
      hook_event_name: 'beforeShellExecution',
      cursor_version: '3',
      command: 'git push --force',
      workspace_roots: [sandbox.project],
    };
    startHook(sandbox, 'cursor gate', payload);
    const { id } = await desk.request();
    await desk.answer(id, APPROVE);
    assert.equal(describeOutcome(await desk.outcomeOf(id)), 'Approved in the editor: Cursor may still ask at the desk');
  });

  it('wait for a follow-up only with FOLLOW_UPS in the config and a terminal, and only until the next prompt', async () => {
    const wake = (env: Record<string, string>) =>
      startHook(sandbox, 'claude-code wake', fixture('claude-code/Stop'), env);
    assert.equal((await wake({ ...ATTENDED, FOLLOW_UPS: '1' }).done).code, 0);
    sandbox.writeConfig({ APPROVALS: '1', FOLLOW_UPS: '1' });
    assert.equal((await wake({}).done).code, 0);

    const waiting = wake(ATTENDED);
    const desk = sitAtDesk(sandbox);
    const { id, origin } = await desk.sees(
      'the follow-up',
      ({ followUps, open }) => open.length === 0 && followUps?.[0],
    );
    await startHook(
      sandbox,
      'claude-code event',
      fixture('claude-code/UserPromptSubmit', { session_id: origin.sessionId }),
    ).done;
    assert.deepEqual(await waiting.done.then(({ code, stderr }) => [code, stderr]), [0, '']);
    assert.equal((await desk.answer(id, { status: 'answered', answers: [['go on']] })).result, 'late');
  });

  it('fail a follow-up, rather than take its program from the PATH of an agent', async () => {
    sandbox.writeConfig({ APPROVALS: '1', FOLLOW_UPS: '1' });
    sandbox.addToPath('/bin/true', 'codex');
    const transcript_path = sandbox.write('.codex/sessions/2027/a.jsonl', '{"payload":{"source":"cli"}}\n');
    const desk = sitAtDesk(sandbox);
    await startHook(sandbox, 'codex event', fixture('codex/Stop', { transcript_path })).done;
    const { id } = await desk.sees('the follow-up', ({ followUps }) => followUps?.[0]);
    await desk.answer(id, { status: 'answered', answers: [['go on']] });
    await desk.sees('the failure', ({ recent }) =>
      recent.some(({ outcome }) => /not delivered: codex was not on the PATH/.test(describeOutcome(outcome))),
    );
  });
});
