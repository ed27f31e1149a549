import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ROOT } from '../rig/sandbox';

const FOLDERS = ['answer', 'cli', 'core', 'extension', 'hook-runner', 'hub-process', 'loader', 'mcp-server', 'webview'];

const sources = FOLDERS.filter((folder) => existsSync(join(ROOT, folder)))
  .flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map(
      (name) => `${folder}/${String(name).replaceAll('\\', '/')}`,
    ),
  )
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => ({ file, text: readFileSync(join(ROOT, file), 'utf8') }));

const imports = sources.flatMap(({ file, text }) =>
  [...text.matchAll(/(?:\bfrom |^import |\bimport\()'([^']+)'/gm)].map(([, name]) => ({
    file,
    target: name!.startsWith('.') ? posix.join(posix.dirname(file), name!) : name!,
  })),
);

const folderOf = (path: string) => path.split('/')[0]!;
const offenders = (breaks: (edge: { file: string; target: string }) => boolean) =>
  imports.filter(breaks).map(({ file, target }) => `${file} imports ${target}`);

describe('the direction of imports', () => {
  it('sees the sources', () => {
    assert.ok(imports.some(({ file, target }) => file === 'cli/main.ts' && target === 'core/errors'));
  });

  it('lets programs import only core, and the answer page the form', () => {
    const crosses = ({ file, target }) =>
      [...FOLDERS, 'test', 'scripts', 'bench'].includes(folderOf(target)) &&
      ![folderOf(file), 'core'].includes(folderOf(target)) &&
      !(folderOf(file) === 'answer' && folderOf(target) === 'webview');
    assert.deepEqual(offenders(crosses), []);
  });

  it('keeps the editor API in the extension, and the MCP SDK in one file', () => {
    assert.deepEqual(
      offenders(({ file, target }) => target === 'vscode' && folderOf(file) !== 'extension'),
      [],
    );
    assert.deepEqual(
      offenders(({ file, target }) => target.startsWith('@modelcontextprotocol/') && file !== 'mcp-server/main.ts'),
      [],
    );
  });

  it('keeps I/O out of the rules', () => {
    const isRule = (file: string) => /^core\/(requests|risk|secrets)\//.test(file);
    const isIo = (target: string) => /^(node:(?!path)|core\/(hub|logs|private-files))/.test(target);
    assert.deepEqual(
      offenders(({ file, target }) => isRule(file) && isIo(target)),
      [],
    );
  });

  it("keeps agents' names in their adapters", () => {
    const code = (text: string) => text.replace(/\/\*[\s\S]*?\*\/|\/\/ .*/g, '');
    const knowing = sources.filter(
      ({ file, text }) =>
        !file.startsWith('core/agents/') && /claude|codex|gemini|copilot|opencode|nanocoder/i.test(code(text)),
    );
    assert.deepEqual(
      knowing.map(({ file }) => file),
      [],
    );
  });
});
