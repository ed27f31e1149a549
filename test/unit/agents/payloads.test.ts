import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { AgentEvent } from '../../../core/agents/agent-event';
import { trueCaller } from '../../../core/agents/borrowed-entries';
import { Payload } from '../../../core/agents/payload';
import { ADAPTERS, adapterByMcpClient, hasHooks, hookedAdapter } from '../../../core/agents/registry';
import type { Machine } from '../../../core/machine';
import { fixture, PAYLOADS } from '../../rig/hook-calls';
import { createSandbox } from '../../rig/sandbox';

const LINUX: Machine = { home: '/home/dev', host: 'desk', platform: 'linux', env: {} };
const SENDERS = { 'copilot-cli': 'copilot', 'vscode-copilot': 'copilot', devin: 'windsurf' };

const idOf = (name: string) => SENDERS[name.split('/')[0]!] ?? name.split('/')[0];
const hooksOf = (name: string) => hookedAdapter(idOf(name))!.hooks;
const read = (name: string, changes?: object) => new Payload(fixture(name, changes));
const newsOf = (name: string, changes?: object) => hooksOf(name).news(read(name, changes));

const finished = (message: string, background: string[] = []) => ({ type: 'finished', message, background });
const waiting = (message: string) => ({ type: 'waiting', message });
const failed = (message: string) => ({ type: 'failed', message });
const prompted = (prompt: string) => ({ type: 'prompted', prompt, byPerson: true });
const fallback = (event: object) => ({ type: 'fallback', event });
const [STARTED, ENDED, INTERRUPTED] = ['started', 'ended', 'interrupted'].map((type) => ({ type }));

describe('what an event payload says', () => {
  const NEWS = {
    'claude-code/SessionStart': [STARTED],
    'claude-code/UserPromptSubmit': [prompted('Create the marker file')],
    'claude-code/Stop': [finished('Done.')],
    'claude-code/Stop.after-block': [finished('Done.')],
    'claude-code/Stop.background-task': [finished('Waiting.', ['taskbell/ask'])],
    'claude-code/StopFailure': [failed('API Error: Request rejected (429) · scripted failure')],
    'claude-code/Notification.permission_prompt': [waiting('Claude needs your permission')],
    'claude-code/Notification.idle_prompt': /not about a prompt/,
    'claude-code/SubagentStop': /subagent/,
    'claude-code/PostToolUseFailure': /no use/,
    'claude-code/SessionEnd': [ENDED],
    'codex/SessionStart': [STARTED],
    'codex/UserPromptSubmit': [prompted('Create the marker file')],
    'codex/UserPromptSubmit.subagent': /subagent/,
    'codex/PermissionRequest': [waiting('Needs your permission to run: touch ran.txt')],
    'codex/PermissionRequest.mcp': [waiting('Needs your permission to use mcp__taskbell__ask')],
    'codex/PreToolUse.request_user_input': [waiting('Which database?')],
    'codex/PreToolUse.request_user_input_async': [waiting('Which database?')],
    'codex/Stop': [finished('Done.')],
    'codex/SubagentStop': /subagent/,
    'codex/Interrupt': [INTERRUPTED],
    'codex/SessionEnd': [ENDED],
    'codex/notify': [fallback(finished('Done.'))],
    'codex/notify.subagent': /subagent/,
    'codex/notify.title-generation': /naming the session/,
    'gemini-cli/SessionStart': [STARTED],
    'gemini-cli/BeforeAgent': [prompted('do the task')],
    'gemini-cli/AfterAgent': [finished('All done.')],
    'gemini-cli/AfterAgent.api-error': [failed('The turn ended with no response, which usually means an API error.')],
    'gemini-cli/BeforeTool.ask_user': [waiting('Which colour?')],
    'gemini-cli/Notification.ask_user': /reported already/,
    'gemini-cli/Notification.exec': [waiting('Needs your permission to run: touch ran_allow')],
    'gemini-cli/Notification.mcp': [waiting('Needs your permission to use peek (taskbell MCP Server)')],
    'gemini-cli/SessionEnd': [ENDED],
    'copilot-cli/Stop': [finished('')],
    'copilot-cli/ErrorOccurred': [failed('scripted failure')],
    'copilot-cli/Notification.permission_prompt': [waiting('Run command: touch ran_empty')],
    'copilot-cli/Notification.elicitation_dialog': [waiting('Information requested')],
    'copilot-cli/PreToolUse.shell': /no use/,
    'vscode-copilot/Stop': [finished('')],
    'cursor/beforeSubmitPrompt': [prompted('do the task')],
    'cursor/afterAgentResponse': [{ type: 'said', message: 'All done.' }],
    'cursor/stop': [finished('')],
    'cursor/stop.aborted': [INTERRUPTED],
    'cursor/stop.error': [fallback(failed('The turn ended with an error.'))],
    'cursor/sessionEnd': [fallback(finished('')), ENDED],
    'devin/Stop': [finished('All done.')],
    'devin/PermissionRequest': [waiting('Needs your permission to run: git push --force')],
    'windsurf/post_cascade_response': [finished('All done.')],
  };
  for (const [name, expected] of Object.entries(NEWS)) {
    it(name, () => {
      if (expected instanceof RegExp) assert.match(newsOf(name) as string, expected);
      else assert.deepEqual(newsOf(name), expected);
    });
  }

  it('takes a wake-up by a background task for no sign of a person', () => {
    assert.equal((newsOf('claude-code/UserPromptSubmit.task-notification')[0] as { byPerson }).byPerson, false);
  });

  it("keeps a patch's contents out of a waiting ping", () => {
    assert.deepEqual(newsOf('codex/PreToolUse.apply_patch', { hook_event_name: 'PermissionRequest' }), [
      waiting('Needs your permission to use apply_patch'),
    ]);
  });

  describe('with a transcript', () => {
    const transcript = async (...lines: object[]) => ({
      transcript_path: (await createSandbox()).write(
        't.jsonl',
        lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
      ),
    });
    const said = (content: string) => ({ type: 'assistant.message', data: { content } });

    it("finds Copilot's last words at the end of a large one, and never an earlier turn's", async () => {
      const large = await transcript(said('x'.repeat(3_000_000)), said('Shipped ✓'), { type: 'assistant.turn_end' });
      assert.deepEqual(newsOf('copilot-cli/Stop', large), [finished('Shipped ✓')]);
      const mute = await transcript(said('Old'), { type: 'user.message' });
      assert.deepEqual(newsOf('copilot-cli/Stop', mute), [finished('')]);
    });

    it("waits for Copilot's last words, which it writes after calling the hook", async () => {
      const sandbox = await createSandbox();
      const timestamp = fixture('copilot-cli/Stop').timestamp;
      const transcript_path = sandbox.write(
        't.jsonl',
        `${JSON.stringify({ ...said('Old'), timestamp: '2027-01-01T00:00:00.000Z' })}\n`,
      );
      const line = JSON.stringify({ ...said('New'), timestamp });
      sandbox.spawn('sh', ['-c', 'sleep 0.1; echo "$1" >> "$2"', 'sh', line, transcript_path]);
      assert.deepEqual(newsOf('copilot-cli/Stop', { transcript_path }), [finished('New')]);
    });

    it('takes a Cursor turn that ends on its question card for a question', async () => {
      const card = { type: 'tool_use', name: 'AskQuestion', input: { questions: [{ prompt: 'Which port?' }] } };
      const asks = { role: 'assistant', message: { content: [{ type: 'text', text: 'One thing.' }, card] } };
      assert.deepEqual(newsOf('cursor/stop', await transcript(asks)), [waiting('Which port?')]);
      const ends = { role: 'assistant', message: { content: [{ type: 'text', text: 'Using 80.' }] } };
      assert.deepEqual(newsOf('cursor/stop', await transcript(asks, ends)), [finished('Using 80.')]);
    });
  });
});

describe('what a gate payload is about to do', () => {
  const ACTIONS = {
    'claude-code/PreToolUse': 'bash: touch ran.txt',
    'claude-code/PreToolUse.bypassPermissions': 'bash: touch a.txt',
    'claude-code/PreToolUse.mcp': 'other',
    'codex/PreToolUse': 'bash: touch ran.txt',
    'codex/PreToolUse.code-mode': 'bash: touch ran.txt',
    'codex/PreToolUse.apply_patch': 'write: a.txt',
    'codex/PreToolUse.mcp': 'other',
    'gemini-cli/BeforeTool.shell': 'bash: touch ran_empty',
    'gemini-cli/BeforeTool.write': 'write: /home/dev/app/a.txt',
    'gemini-cli/BeforeTool.mcp': 'other',
    'copilot-cli/PreToolUse.shell': 'bash: touch ran_plain',
    'copilot-cli/PreToolUse.write': 'write: /home/dev/app/a.txt',
    'copilot-cli/PreToolUse.mcp': 'other',
    'vscode-copilot/PreToolUse.shell': 'bash: git push --force',
    'cursor/beforeShellExecution': 'bash: git push --force',
    'cursor/preToolUse.shell': 'bash: git push --force',
    'cursor/preToolUse.write': 'write: /home/dev/app/a.txt',
    'cursor/beforeMCPExecution': 'other',
    'devin/PreToolUse.shell': 'bash: git push --force',
    'devin/PreToolUse.mcp': 'other',
    'windsurf/pre_run_command': 'bash: git push --force',
    'windsurf/pre_write_code': 'write: /home/dev/app/a.txt',
    'windsurf/pre_mcp_tool_use': 'other',
  };
  const actionOf = (name: string, changes?: object, machine = LINUX) => {
    const action = hooksOf(name).action(read(name, changes), machine);
    if (action.type === 'other') return 'other';
    return action.type === 'command' ? `${action.shell}: ${action.command}` : `${action.type}: ${action.paths.join()}`;
  };
  for (const [name, expected] of Object.entries(ACTIONS)) it(name, () => assert.equal(actionOf(name), expected));

  it("reads Cursor's commands on Windows as PowerShell, in the workspace", () => {
    const [name, windows] = ['cursor/beforeShellExecution.windows', { ...LINUX, platform: 'win32' as const }];
    assert.equal(actionOf(name, {}, windows), 'powershell: Remove-Item -Recurse build');
    assert.equal(hooksOf(name).caller(read(name), windows).cwd, 'c:/Users/dev/app');
  });

  it('finds every file of a patch and of a multiple edit', () => {
    const command =
      '*** Begin Patch\r\n*** Update File: a\r\n*** Move to: b\r\n+*** Add File: no\r\n*** Delete File: c d\r\n';
    assert.equal(actionOf('codex/PreToolUse.apply_patch', { tool_input: { command } }), 'write: a,b,c d');
    const edits = {
      tool_name: 'multi_replace_string_in_file',
      tool_input: { replacements: [{ filePath: 'a' }, { filePath: 'b' }] },
    };
    assert.equal(actionOf('vscode-copilot/PreToolUse.shell', edits), 'write: a,b');
  });

  it("finds the paths of Copilot's search, one or several", () => {
    const search = (paths: unknown) =>
      actionOf('copilot-cli/PreToolUse.write', { tool_name: 'Grep', tool_input: { paths } });
    assert.deepEqual([search('a'), search(['a', 'b'])], ['read: a', 'read: a,b']);
  });

  it('refuses a shell call whose command is not text', () => {
    assert.throws(() => actionOf('codex/PreToolUse', { tool_input: { command: ['ls'] } }), /holds no command/);
  });
});

describe('the reply', () => {
  const nested = (permissionDecision: string) => ({
    stdout: {
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason: 'why' },
    },
  });
  const REPLIES = {
    'claude-code/PreToolUse': [{}, nested('allow'), nested('deny')],
    'codex/PreToolUse': [{}, {}, nested('deny')],
    'copilot-cli/PreToolUse.shell': [{}, nested('allow'), nested('deny')],
    'gemini-cli/BeforeTool.shell': [{ stdout: {} }, { stdout: {} }, { stdout: { decision: 'deny', reason: 'why' } }],
    'cursor/beforeShellExecution': [
      { stdout: {} },
      { stdout: { permission: 'allow' } },
      { stdout: { permission: 'deny', user_message: 'why', agent_message: 'why' } },
    ],
    'devin/PreToolUse.shell': [
      {},
      { stdout: { decision: 'approve', reason: 'why' } },
      { stdout: { decision: 'block', reason: 'why' } },
    ],
    'windsurf/pre_run_command': [{}, {}, { stderr: 'why', exitCode: 2 }],
  };
  for (const [name, expected] of Object.entries(REPLIES)) {
    it(`to ${name}: no opinion, allow, deny`, () => {
      const replies = (['pass', 'allow', 'deny'] as const).map((type) =>
        hooksOf(name).reply({ type, reason: 'why' }, read(name)),
      );
      assert.deepEqual(replies, expected);
    });
  }

  it("lets Cursor's prompt go on", () => {
    const name = 'cursor/beforeSubmitPrompt';
    assert.deepEqual(hooksOf(name).reply({ type: 'pass' }, read(name)), { stdout: { continue: true } });
  });
});

describe('who is calling', () => {
  const filesOf = (folder: string) => readdirSync(join(PAYLOADS, folder)).map((file) => join(PAYLOADS, folder, file));
  const posing = { ...LINUX, env: { DEVIN_PROJECT_DIR: '/x', CURSOR_VERSION: '3', COPILOT_CLI: '1' } };

  for (const folder of ['claude-code', 'cursor', 'devin', 'vscode-copilot']) {
    it(`is ${idOf(folder)} for each of its payloads at Claude Code's entry, whatever the variables say`, () => {
      for (const file of filesOf(folder).filter((path) => !/mcp\.[^/]*-|mcp\.(init|cancel)/.test(path))) {
        const payload = Payload.parse(readFileSync(file, 'utf8'))!;
        assert.equal(trueCaller(hookedAdapter('claude-code')!, payload, posing).id, idOf(folder), file);
      }
    });
  }

  it("is known from each MCP client's name", () => {
    for (const folder of ['claude-code', 'codex', 'copilot-cli', 'gemini-cli', 'opencode', 'nanocoder']) {
      const text = readFileSync(filesOf(folder).find((file) => file.endsWith('initialize.json'))!, 'utf8');
      assert.equal(adapterByMcpClient(JSON.parse(text).params.clientInfo.name)?.id, idOf(folder));
    }
  });
});

describe('any payload', () => {
  const known = [
    'claude-code/Stop',
    'codex/notify',
    'gemini-cli/Notification.exec',
    'copilot-cli/ErrorOccurred',
    'cursor/sessionEnd',
    'devin/PermissionRequest',
    'windsurf/post_cascade_response',
  ].map((name) => fixture(name));
  const damaged = fc
    .constantFrom(...known)
    .chain((payload) =>
      fc
        .dictionary(fc.constantFrom(...Object.keys(payload)), fc.jsonValue({ maxDepth: 2 }))
        .map((changes) => ({ ...payload, ...changes })),
    );

  it('gives events that the hub accepts, or a reason, whichever fields have changed their type', () => {
    fc.assert(
      fc.property(damaged, fc.constantFrom(...ADAPTERS.filter(hasHooks)), (json, { hooks }) => {
        const news = hooks.news(new Payload(json));
        assert.equal(typeof hooks.caller(new Payload(json), LINUX).hook, 'string');
        if (typeof news !== 'string') for (const event of news) AgentEvent.parse(event);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
