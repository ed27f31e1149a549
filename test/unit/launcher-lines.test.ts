import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { windsurf } from '../../core/agents/windsurf';
import { callsOurHook, launcherOf } from '../../core/install/launcher';
import { quotePosix } from '../../core/install/quoting';
import { windowsLauncher } from '../../core/install/windows-launcher';

const onWindows = (name: string) =>
  launcherOf({ home: `C:\\Users\\${name}`, platform: 'win32', host: 'desk', env: {} });
const EVENT = ['hook', 'codex', 'event'];

describe("the launcher in agents' configs", () => {
  it('reaches a POSIX shell as one word, with nothing for an agent to expand', () => {
    const word = fc.string({ unit: fc.constantFrom(...` '"\\$\`!*;&|<>(){}~#\nHOMEë家`.split('')) });
    const words = fc.sample(word, { seed: 6, numRuns: 500 });
    const line = words.map(quotePosix).join(' ');
    assert.doesNotMatch(line, /\$[\w{]/);
    for (const shell of ['/bin/sh', '/bin/bash']) {
      assert.deepEqual(execFileSync(shell, ['-c', `printf '%s\\0' ${line}`], { encoding: 'utf8' }).split('\0'), [
        ...words,
        '',
      ]);
    }
  });

  it('is called by PowerShell, which keeps the status that blocks', () => {
    assert.equal(
      onWindows("Zoë O'Neil’s").line(['hook', 'cursor', 'gate'], 'powershell'),
      "& 'C:\\Users\\Zoë O''Neil’’s\\.taskbell\\bin\\taskbell.cmd' hook cursor gate; if (-not $?) { exit 2 }",
    );
    assert.equal(
      onWindows('a$b').line(EVENT, 'powershell'),
      "& ('C:\\Users\\a$'+'b\\.taskbell\\bin\\taskbell.cmd') hook codex event",
    );
  });

  it('has a form that Git Bash, cmd and PowerShell all read', () => {
    assert.equal(onWindows('ada').line(EVENT, 'any'), 'C:/Users/ada/.taskbell/bin/taskbell.cmd hook codex event');
    assert.equal(onWindows('A & B').line(EVENT, 'any'), 'C:/Users/"A & B"/.taskbell/bin/taskbell.cmd hook codex event');
    const [, encoded] = /^powershell\.exe .*-EncodedCommand ([\w+/=]+)$/.exec(onWindows('100%').line(EVENT, 'any'))!;
    assert.equal(Buffer.from(encoded!, 'base64').toString('utf16le'), onWindows('100%').line(EVENT, 'powershell'));
  });

  it('is a real .exe where there is no shell', () => {
    assert.deepEqual(onWindows('A B').exec(['mcp']), {
      command: 'C:\\Windows\\System32\\cmd.exe',
      args: ['/d', '/c', 'call', 'C:\\Users\\A B\\.taskbell\\bin\\taskbell.cmd', 'mcp'],
    });
    assert.deepEqual(onWindows('A&B').exec(['mcp']).args, [
      '/d',
      '/c',
      'C:\\Users\\A^&B\\.taskbell\\bin\\taskbell.cmd',
      'mcp',
    ]);
  });

  it('is recognised in every form', () => {
    for (const launcher of ['ada', "A O'B", 'a$b', '100%'].map(onWindows)) {
      const forms = [
        launcher.exec(EVENT),
        ...(['posix', 'powershell', 'any'] as const).map((shell) => launcher.line(EVENT, shell)),
      ];
      for (const form of forms) assert.ok(callsOurHook(form), JSON.stringify(form));
    }
  });
});

describe("the Windows launcher's script", () => {
  const home = 'C:\\Users\\Zoë 100%';
  const scriptWith = (node: string) =>
    windowsLauncher({
      home,
      loader: `${home}\\.taskbell\\runtime\\load.cjs`,
      hook: `${home}\\.taskbell\\runtime\\hook.cjs`,
      cli: `${home}\\.taskbell\\runtime\\taskbell.cjs`,
      node,
      editors: [`${home}\\AppData\\Local\\Programs\\Code\\Code.exe`],
      libraryPath: undefined,
      agents: [
        {
          id: 'codex',
          refusal: `Remove it from ${home}\\.codex\\hooks.json.`,
          denial: JSON.stringify({ reason: home }),
          isMixed: true,
        },
      ],
    });

  it('is ASCII with CRLF whatever the home folder, and has a label for each jump', () => {
    const script = scriptWith('C:\\Program Files\\nodejs\\node.exe');
    assert.match(script, /^([ -~]*\r\n)+$/);
    assert.ok(script.includes('set "node=%home%\\AppData\\Local\\Programs\\Code\\Code.exe"'));
    for (const [, label] of script.matchAll(/(?:goto |call :)(\w+)/g))
      assert.ok(script.includes(`\r\n:${label}\r\n`), label);
  });

  it("holds the agent's deny in a form that cmd leaves alone", () => {
    const [, denial] = /set denial=(.+)\r/.exec(scriptWith(''))!;
    assert.deepEqual(JSON.parse(denial!), { reason: home });
    assert.doesNotMatch(denial!, /%/);
  });

  it("answers every failure of Devin's gate in JSON, and leaves Cascade its status", () => {
    const machine = { home: 'C:\\Users\\ada', platform: 'win32' as const, host: 'desk', env: {} };
    const probe = { exists: () => true, isOnPath: () => true };
    const entries = windsurf.entries({ machine, probe, launcher: launcherOf(machine), approvals: true });
    const asksForJson = entries.filter((entry) => JSON.stringify(entry).includes('gate by-json'));
    assert.deepEqual(
      asksForJson.map(({ file }) => file.endsWith('config.json')),
      [true],
    );
    const script = scriptWith('');
    assert.match(script, /"by-json" goto by_json\r\nset "started=1"/);
    assert.match(script, /:by_json\r\n.* %1 %2 %3\r\nif "%errorlevel%"=="0" exit \/b 0\r\n\r\n:failed/);
    assert.match(script, /if "%~4"=="by-json" set denial=/);
  });

  it('switches to UTF-8 before any other path that needs it', () => {
    assert.match(scriptWith('D:\\程序\\node.exe'), /^[\0-~]*chcp\.com" 65001.*程序/s);
  });
});
