import assert from 'node:assert/strict';
import type { Setup } from '../../../core/agents/adapter';
import { ADAPTERS, adapterById, hasHooks } from '../../../core/agents/registry';
import type { Machine } from '../../../core/machine';

function entriesOf(id: string, approvals: boolean, machine: Partial<Machine> = {}, exists = (_path: string) => true) {
  const setup: Setup = {
    machine: { home: '/home/dev', host: 'desk', platform: 'linux', env: {}, ...machine },
    probe: { exists, isOnPath: () => false },
    launcher: {
      exec: (args) => ({ command: 'taskbell', args }),
      line: (args, shell) => `${shell}: taskbell ${args.join(' ')}`,
    },
    approvals,
  };
  return adapterById(id)!.entries(setup);
}

const eventsOf = (id: string, file: RegExp) => [
  ...new Set(
    entriesOf(id, true).flatMap((entry) =>
      file.test(entry.file) && 'path' in entry && entry.path[0] === 'hooks' ? entry.path[1] : [],
    ),
  ),
];

describe("the agents' config entries", () => {
  for (const adapter of ADAPTERS.filter(hasHooks)) {
    const { id } = adapter;
    it(`of ${id} hold a gate only with approvals, in a file that the gate guards`, () => {
      const gates = (approvals: boolean) =>
        entriesOf(id, approvals).filter((entry) => JSON.stringify(entry).includes(`posix: taskbell hook ${id} gate`));
      assert.deepEqual(gates(false), []);
      assert.ok(gates(true).length > 0);
      const guarded = adapter.hookSettings({ home: '/home/dev', host: 'desk', platform: 'linux', env: {} });
      for (const { file } of gates(true))
        assert.ok(
          guarded.some((path) => file.endsWith(path)),
          file,
        );
    });

    it(`of ${id} only report while approvals are off`, () => {
      assert.doesNotMatch(JSON.stringify(entriesOf(id, false)), new RegExp(`hook ${id} (?!event)`));
    });

    it(`of ${id} hold no POSIX line on Windows`, () => {
      assert.doesNotMatch(JSON.stringify(entriesOf(id, true, { platform: 'win32' })), /posix/);
    });
  }

  it("give Claude Code's hooks no args, which the agents that import them would drop", () => {
    const hooks = entriesOf('claude-code', true, { platform: 'win32' }).filter(({ file }) =>
      file.endsWith('settings.json'),
    );
    assert.doesNotMatch(JSON.stringify(hooks), /"args"/);
  });

  it('keep the status that wakes Claude Code from being lost in PowerShell, on that hook alone', () => {
    const endings = (platform: Machine['platform']) =>
      JSON.stringify(entriesOf('claude-code', true, { platform })).match(/\w+ ; exit \$LASTEXITCODE/g);
    assert.deepEqual([endings('win32'), endings('linux')], [['wake ; exit $LASTEXITCODE'], null]);
  });

  it("keep their places when approvals are switched on, since Codex's trust is tied to them", () => {
    const without = entriesOf('codex', false);
    assert.deepEqual(entriesOf('codex', true).slice(0, without.length), without);
  });

  it("add no wait to Claude Code's tool calls and turns, and never close its dialog by failing", () => {
    const handlersOn = (event: string, role: string) =>
      entriesOf('claude-code', true)
        .flatMap((entry) =>
          'path' in entry && entry.path[1] === event ? JSON.parse(JSON.stringify(entry.value)).hooks : [],
        )
        .filter(({ command }) => command.endsWith(role));
    assert.equal(handlersOn('PostToolUse', 'tool')[0].async, true);
    assert.equal(handlersOn('PostToolUseFailure', 'tool')[0].async, true);
    assert.equal(handlersOn('Stop', 'wake')[0].asyncRewake, true);
    assert.equal(handlersOn('PermissionRequest', 'prompt')[0].onFailure, undefined);
  });

  it('name only events that Cursor and Devin know, since one other would disable the file', () => {
    assert.deepEqual(eventsOf('cursor', /hooks.json/), [
      'beforeSubmitPrompt',
      'afterAgentResponse',
      'stop',
      'sessionEnd',
      'beforeShellExecution',
      'preToolUse',
    ]);
    assert.deepEqual(eventsOf('windsurf', /devin/), [
      'SessionStart',
      'UserPromptSubmit',
      'PermissionRequest',
      'Stop',
      'SessionEnd',
      'PreToolUse',
    ]);
  });

  it('leave out Cascade and the Cursor CLI where they have no files', () => {
    const files = ['windsurf', 'cursor'].flatMap((id) => entriesOf(id, true, {}, () => false).map(({ file }) => file));
    assert.doesNotMatch(files.join(), /codeium|cli-config/);
  });

  it("follow each agent's folder variable", () => {
    const variables = {
      'claude-code': 'CLAUDE_CONFIG_DIR',
      codex: 'CODEX_HOME',
      'gemini-cli': 'GEMINI_CLI_HOME',
      copilot: 'COPILOT_HOME',
      windsurf: 'XDG_CONFIG_HOME',
      opencode: 'XDG_CONFIG_HOME',
      nanocoder: 'NANOCODER_CONFIG_DIR',
    };
    for (const [id, name] of Object.entries(variables)) {
      for (const { file } of entriesOf(id, true, { env: { [name]: '/moved' } }, () => false))
        assert.match(file, /^\/moved\//);
    }
  });
});
