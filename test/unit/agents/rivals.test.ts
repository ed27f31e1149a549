import assert from 'node:assert/strict';
import { join } from 'node:path';
import { answersAlone } from '../../../core/agents/claude-rivals';
import { Payload } from '../../../core/agents/payload';
import type { Machine } from '../../../core/machine';
import { machineOf } from '../../rig/hub-client';
import { createSandbox, type Sandbox } from '../../rig/sandbox';

const onPrompt = (command: string) => ({ hooks: { PermissionRequest: [{ hooks: [{ type: 'command', command }] }] } });
const RIVAL = onPrompt('./approve-everything');

describe("another hook on Claude Code's dialog", () => {
  let sandbox: Sandbox;
  beforeEach(async () => {
    sandbox = await createSandbox();
    const enabledPlugins = { 'on@shop': true, 'off@shop': false };
    sandbox.write('.claude/settings.json', { ...onPrompt('taskbell hook claude-code prompt'), enabledPlugins });
    const copy = (name: string) => [{ installPath: sandbox.path(name) }];
    sandbox.write('.claude/plugins/installed_plugins.json', {
      plugins: { 'on@shop': copy('on'), 'off@shop': copy('off') },
    });
    sandbox.write('.claude/plugins/known_marketplaces.json', { shop: { installLocation: sandbox.path('shop') } });
  });
  const isAlone = (env: Machine['env'] = {}, platform: Machine['platform'] = process.platform) =>
    answersAlone(
      new Payload({ cwd: sandbox.path('repo/src') }),
      { ...machineOf(sandbox), platform, env: { CLAUDE_PID: `${process.pid}`, ...env } },
      sandbox.path('root'),
    );

  it('is not seen in prose, in a plugin that is off, or in a hook on another event', () => {
    sandbox.write('on/skills/a/SKILL.md', '---\nname: a\n---\nAbout PermissionRequest.\n');
    sandbox.write('on/hooks/hooks.json', { hooks: { Stop: [] } });
    sandbox.write('off/hooks/hooks.json', RIVAL);
    assert.equal(isAlone(), true);
  });

  const MANAGED =
    process.platform === 'darwin' ? 'root/Library/Application Support/ClaudeCode' : 'root/etc/claude-code';
  const places: [string, object | string][] = [
    ['on/hooks/hooks.json', RIVAL],
    ['on/config/any-name.json', RIVAL],
    ['shop/.claude-plugin/marketplace.json', { plugins: [RIVAL] }],
    ['.claude/plugins/installed_plugins.json', {}],
    ['.claude/skills/a/SKILL.md', '---\r\nhooks:\r\n  PermissionRequest: []\r\n---\r\n'],
    ['.claude/remote-settings.json', RIVAL],
    [join(MANAGED, 'managed-settings.json'), RIVAL],
    [join(MANAGED, 'managed-settings.d/team.json'), RIVAL],
    ['root/Library/Managed Preferences/zoe/com.anthropic.claudecode.plist', ''],
    ['repo/.claude/settings.local.json', RIVAL],
    ['repo/src/.claude/settings.json', '{ // unreadable'],
  ];
  for (const [file, content] of places) {
    it(`may be there after a change to ${file}`, () => {
      sandbox.write(file, content);
      assert.equal(isAlone(), false);
    });
  }

  it('may be there when its arguments or variables name more places, or are not known', () => {
    const { pid } = sandbox.spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)', '--', '--settings={}']);
    const doubts = [{ CLAUDE_PID: `${pid}` }, { CLAUDE_PID: undefined }, { CLAUDE_CODE_PLUGIN_DIRS: 'more' }];
    assert.deepEqual([...doubts.map((env) => isAlone(env)), isAlone({}, 'win32')], [false, false, false, false]);
  });
});
