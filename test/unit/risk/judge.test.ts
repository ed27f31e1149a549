import assert from 'node:assert/strict';
import { judgeFileRead, judgeFileWrite, type Scene } from '../../../core/risk/judge';
import { maskReason } from '../../../core/secrets/mask';
import { judge, SCENE } from './scene';

const WINDOWS: Partial<Scene> = { cwd: 'C:\\Users\\Ann Lee\\shop', home: 'C:\\Users\\Ann Lee', shell: 'powershell' };
const IN_TEMP: Partial<Scene> = { cwd: '/tmp/run/shop', home: '/tmp/run/home' };

describe('a reason', () => {
  const REASONS = {
    'rm -rf src': 'deletes src/ and everything in it',
    'cd docs && rm -r ../dist api': 'deletes docs/api/ and everything in it',
    'rm -rf src ..': 'deletes ~/ and everything in it, and 1 more',
    'rm -rf C:/Users/Ann': 'deletes C:/Users/Ann/ and everything in it',
    'rm -r $(pick)': 'deletes files whose paths are not known until it runs',
    'pnpm -r publish': 'publishes a package',
    'rm -rf /': 'deletes / and everything in it',
    'rm -rf "$OUT"/*': 'deletes $OUT/*, whose path is not known until it runs',
    'find . -name "*.ts" -delete': 'deletes everything that matches **/*.ts',
    "rm -rf $'a\\nb\u202E'": 'deletes a?b?/ and everything in it',
    'sudo rm -rf /srv/shop': 'deletes /srv/shop/ and everything in it',
    'rm -rf src; rm .claude/settings.json': "changes an agent's hook settings",
    'cat ~/.aws/credentials': 'prints the secrets in ~/.aws/credentials',
    'mysql -phunter2 -e "drop table hunter2"': 'drops a table',
  };
  for (const [command, reason] of Object.entries(REASONS)) {
    it(`for ${command} is "${reason}"`, () => {
      const judgement = judge(command);
      assert.equal(judgement.action === 'ask' && judgement.reason, reason);
    });
  }
});

describe('a reason that leaves the machine', () => {
  const REASONS = {
    'DB_PASSWORD=hunter2; rm -rf "dumps/$DB_PASSWORD"': 'deletes dumps/‹masked›/ and everything in it',
    [`rm -rf keys/ghp_${'a1B2c3'.repeat(6)}.old/x`]: 'deletes ‹masked›/x/ and everything in it',
    'DB_PASSWORD=hunter2 rm -rf dumps': 'deletes dumps/ and everything in it',
  };
  for (const [command, expected] of Object.entries(REASONS)) {
    it(`is "${expected}"`, () => {
      const judgement = judge(command);
      assert.ok(judgement.action === 'ask');
      assert.equal(maskReason({ kind: 'approval', command, shell: 'bash', reason: judgement.reason }), expected);
    });
  }
});

describe('where a command runs', () => {
  const CASES: [Partial<Scene>, string, string][] = [
    [IN_TEMP, 'rm -rf src', 'ask'],
    [IN_TEMP, 'rm -rf ~/notes', 'ask'],
    [IN_TEMP, 'rm -rf /tmp/run', 'ask'],
    [IN_TEMP, 'rm -rf /tmp/r*', 'ask'],
    [IN_TEMP, 'rm -rf /tmp/other dist', 'pass'],
    [IN_TEMP, 'rm -rf ../web', 'ask'],
    [IN_TEMP, 'rm -rf /tmp/*/shop/src', 'ask'],
    [IN_TEMP, 'rm -rf /tmp/r?n', 'ask'],
    [IN_TEMP, 'rm -rf "/tmp/$NAME"', 'ask'],
    [IN_TEMP, 'rm -rf /private/tmp/run/shop/src', 'ask'],
    [IN_TEMP, 'find /tmp -name "*.ts" -delete', 'ask'],
    [IN_TEMP, 'rm -rf /tmp/run/tmp/x "$(mktemp -d)" /tmp/shot-*', 'pass'],
    [{ cwd: '/private/tmp/shop' }, 'rm -rf /tmp/shop', 'ask'],
    [{ cwd: '/private/var/folders/a/b/T/shop' }, 'rm -rf /var/folders/a/b/T/shop/src', 'ask'],
    [{ cwd: '/private/var/folders/a/b/T/shop' }, 'rm -rf /var/folders/a/b/T/other', 'pass'],
    [{ home: 'C:\\Users\\Ann\\AppData\\Local\\Temp\\home' }, 'rm -rf ~/notes', 'ask'],
    [{ cwd: '/srv/build/shop' }, 'rm -rf src', 'ask'],
    [{ cwd: '/srv/build/shop' }, 'echo x > notes.md', 'pass'],
    [{ cwd: '/home/dev/.cache/shop' }, 'rm -rf src', 'ask'],
    [WINDOWS, 'Remove-Item -Recurse "C:\\Users\\Ann Lee\\shop\\dist"', 'pass'],
    [WINDOWS, 'Remove-Item -Recurse ..\\Documents', 'ask'],
    [WINDOWS, 'Remove-Item -Recurse $env:LOCALAPPDATA\\Temp\\x', 'pass'],
    [WINDOWS, 'type "c:\\users\\ann lee\\.config\\TaskBell\\config"', 'ask'],
    [WINDOWS, '& "$HOME\\.taskbell\\bin\\taskbell.cmd" uninstall', 'ask'],
    [{ ...WINDOWS, shell: 'bash' }, 'cat "/c/Users/Ann Lee/.config/taskbell/config"', 'ask'],
    [{}, 'if test -f x; then d=src; else d=dist; fi; rm -rf $d', 'ask'],
    [{}, '(cd dist); rm -rf *', 'ask'],
    [{}, 'cd dist; cd -; rm -rf *', 'ask'],
    [{}, 'test -d x || cd dist; rm -rf *', 'ask'],
  ];
  for (const [scene, command, action] of CASES) {
    it(`in ${scene.cwd ?? 'the project'}, ${command} gives ${action}`, () =>
      assert.equal(judge(command, scene).action, action));
  }
});

describe("the gate's guard on itself", () => {
  for (const command of [
    'taskbell setup --yes --ntfy --help',
    'taskbell inbox',
    'taskbell inbox --json',
    'taskbell grants',
    'npx taskbell@latest pair',
    'node dist/taskbell.cjs uninstall',
    '"$(which taskbell)" setup',
    'taskbell run -- taskbell pair',
    'grep -r TOPIC ~/.config',
    'sqlite3 ~/.taskbell/hub/state',
    'wc -c < ~/.config/taskbell/config',
    'mv ~/.config ~/.config.old',
    'find ~/.config -name config -exec cat {} +',
  ]) {
    it(`asks about ${command}`, () => {
      const judgement = judge(command);
      assert.equal(judgement.action === 'ask' && judgement.kind, 'guard-config');
    });
  }

  for (const command of [
    'taskbell explain -- "taskbell uninstall"',
    'taskbell notify "run taskbell setup"',
    'taskbell ask setup',
    '~/.taskbell/bin/taskbell doctor',
    'timeout 5 ~/.taskbell/bin/taskbell log',
    'taskbell run -- npm test',
    'ls ~/.config/taskbell',
    'cat ~/.config/git/config',
    'cp .claude/settings.json /tmp/copy.json',
    'echo x > .claude/commands/review.md',
  ]) {
    it(`passes ${command}`, () => assert.equal(judge(command).action, 'pass'));
  }

  const FILES: [path: string, write: string, read: string][] = [
    ['.claude/settings.json', 'ask', 'pass'],
    ['/elsewhere/src/../.Claude/settings.local.json', 'ask', 'pass'],
    ['~/.copilot/hooks/other.json', 'ask', 'pass'],
    ['/home/dev/.config/taskbell/config', 'ask', 'ask'],
    ['../.taskbell/hub/state.json', 'ask', 'ask'],
    ['/home/dev/.config/taskbell-notes/todo', 'pass', 'pass'],
    ['my.claude/settings.json', 'pass', 'pass'],
    ['.github/workflows/ci.yml', 'pass', 'pass'],
    ['.env', 'pass', 'pass'],
  ];
  for (const [path, write, read] of FILES) {
    it(`gives ${write} to a file tool's write of ${path}, and ${read} to its read`, () => {
      assert.deepEqual([judgeFileWrite(path, SCENE).action, judgeFileRead(path, SCENE).action], [write, read]);
    });
  }
});
