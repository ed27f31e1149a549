import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeSize, LIMITS } from '../../core/requests/limits';
import { isKeyName, KEYS } from '../../core/settings/keys';
import { createSandbox, ROOT } from '../rig/sandbox';

const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');
const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const all = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]!);

/** The rows of the first table under a heading. */
function tableUnder(file: string, heading: string): string[][] {
  const table = /(^\|.*\n)+/m.exec(read(file).split(`# ${heading}\n`)[1]!)![0];
  const rows = table.trim().split('\n').slice(2);
  return rows.map((row) =>
    row
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
}

describe('the manual', () => {
  it('lists every setting, with the default that the code has', () => {
    const rows = tableUnder('docs/settings.md', 'Keys').map((row) => row.map((cell) => cell.replaceAll('`', '')));
    assert.deepEqual(rows.map(([name]) => name!).toSorted(), Object.keys(KEYS).toSorted());
    for (const [name = '', documented = ''] of rows) {
      assert.ok(isKeyName(name));
      if (KEYS[name].fallback !== null) assert.equal(KEYS[name].read(documented), KEYS[name].fallback, name);
    }
  });

  it('lists every command, with the options that it has', async () => {
    const sandbox = await createSandbox();
    const help = async (...words: string[]) => (await sandbox.taskbell([...words, '--help'])).stdout;
    const documented = new Map(
      tableUnder('docs/commands.md', 'The `taskbell` command').map(([usage]) => [/[\w-]+/.exec(usage!)![0], usage!]),
    );
    const commands = all((await help()).split('Commands:')[1]!, /^ {2}(?!help)(\w[\w-]*)/gm);
    assert.deepEqual([...documented.keys()].toSorted(), commands.toSorted());
    for (const [command, usage] of documented) {
      const options = all(await help(command), /^ {2}(?:-\w, )?(--(?!help)[\w-]+)/gm);
      assert.deepEqual(all(usage, /(--[\w-]+)/g).toSorted(), options.toSorted(), command);
    }
  });

  it('states the limits that the code has', () => {
    const { questions, options, question, option, context, answer, command, payload, openRequests } = LIMITS;
    const sizes = [question, option, context, answer, command, payload].map(describeSize);
    const stated = tableUnder('docs/commands.md', 'Limits').flatMap(([, limit]) => limit!.split('; '));
    assert.deepEqual(stated, [`${questions}`, `${options}`, ...sizes, openRequests.toLocaleString('en')]);
  });

  it('links only to pages, headings and source files that exist', () => {
    const anchorsOf = (file: string) =>
      all(read(file), /^#+ (.*)/gm).map((title) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    const broken = PAGES.flatMap((page) => {
      const links = all(read(page), /\]\((?!https:)([^)]+)\)/g).filter((link) => {
        const [path, anchor] = link.split('#');
        const file = path ? join(dirname(page), path) : page;
        return !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor));
      });
      const sources = all(
        read(page),
        /`((?:answer|bench|cli|core|extension|hook-runner|scripts|test|webview)\/[\w./-]*)`/g,
      );
      return [...links, ...sources.filter((path) => !existsSync(join(ROOT, path)))].map(
        (target) => `${page}: ${target}`,
      );
    });
    assert.deepEqual(broken, []);
  });
});
