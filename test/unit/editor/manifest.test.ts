import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ViewCommand } from '../../../core/inbox/messages';
import { withPaletteCures } from '../../../extension/flows/palette-cures';
import { isOnAnotherMachine, readsOnlyMcpFiles } from '../../../extension/forks';
import manifest from '../../../package.json';
import { ROOT } from '../../rig/sandbox';

const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');
const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, name]) => name!);
const { contributes } = manifest;
const declared = contributes.commands.map(({ command }) => command);
const code = readdirSync(join(ROOT, 'extension'), { recursive: true })
  .filter((name) => String(name).endsWith('.ts'))
  .map((name) => read(`extension/${String(name)}`))
  .join('\n');

describe('the manifest', () => {
  it("declares exactly the commands of the code's table", () => {
    const [table] = /const COMMANDS[^]*?\n};/.exec(read('extension/commands.ts'))!;
    assert.deepEqual(
      found(table, /^ {2}(\w+)[:,]/gm)
        .map((id) => `taskbell.${id}`)
        .toSorted(),
      declared.toSorted(),
    );
  });

  it('declares each command that a menu, key, link or view refers to', () => {
    const used = [
      ...found(JSON.stringify(contributes), /[cC]ommand"?:"?(taskbell\.\w+)/g),
      ...found(code, /(?:executeCommand\('|command: ?'?|command = ')(taskbell\.\w+)/g),
      ...[...ViewCommand.options, ...found(code, /\brun\('(\w+)'\)/g)].map((id) => `taskbell.${id}`),
    ];
    assert.ok(used.length > declared.length);
    assert.deepEqual(
      used.filter((id) => !declared.includes(id)),
      [],
    );
  });

  it('has each command of the palette in the docs', () => {
    const hidden = contributes.menus.commandPalette.map(({ command }) => command);
    const missing = contributes.commands.filter(
      ({ command, title }) => !hidden.includes(command) && !read('docs/editor.md').includes(`| ${title} `),
    );
    assert.deepEqual(missing, []);
  });

  it("has the commands that the doctor's cures name in the editor", () => {
    const cures = ['setup', 'pair', 'test-ask', 'test-notify', 'setup --agents codex'].map(
      (name) => `Run: ~/.taskbell/bin/taskbell ${name}\n`,
    );
    const report = withPaletteCures(cures.join(''));
    const titles = contributes.commands.map(({ title }) => title);
    assert.equal(found(report, /"TaskBell: (.*)"/g).filter((title) => titles.includes(title)).length, 4);
    assert.ok(report.endsWith('/taskbell setup --agents codex\n'));
  });

  it('names only media that exist', () => {
    assert.deepEqual(
      found(JSON.stringify(manifest), /"(media\/[^"]+)"/g).filter((file) => !existsSync(join(ROOT, file))),
      [],
    );
  });

  it('has no setting that a workspace could override', () => {
    assert.equal('configuration' in contributes, false);
    const readings = code.match(/getConfiguration.*/g) ?? [];
    assert.deepEqual(
      readings.filter((reading) => !/^\S+\.inspect\(\w+\)\?\.globalValue;$/.test(reading)),
      [],
    );
  });
});

describe('where an editor gets the MCP server from', () => {
  const EDITORS = [
    ['Visual Studio Code', 'vscode', 'the provider'],
    ['VSCodium', 'vscodium', 'the provider'],
    ['code-server', 'code-oss', 'the provider'],
    ['Cursor', 'cursor', 'its file'],
    ['Windsurf - Next', 'windsurf-next', 'its file'],
    ['Devin', 'windsurf', 'its file'],
  ] as const;
  for (const [appName, uriScheme, place] of EDITORS) {
    it(`${appName}: ${place}`, () => assert.equal(readsOnlyMcpFiles({ appName, uriScheme }), place === 'its file'));
  }
});

describe('a remote window', () => {
  it("is on another machine, unless it is WSL's", () => {
    assert.deepEqual([undefined, 'wsl', 'ssh-remote', 'dev-container'].map(isOnAnotherMachine), [
      false,
      false,
      true,
      true,
    ]);
  });
});
