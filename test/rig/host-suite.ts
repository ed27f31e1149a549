import { join } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { build } from 'esbuild';
import { findProgram, howToGet, TOOLS } from '../../scripts/programs.mjs';
import { startEditor } from './editor';
import { skipSuite } from './programs';
import { ROOT, type Sandbox } from './sandbox';
import { until } from './until';

const HOST_TIMEOUT_MS = 180_000;

let desktopEditor: string | undefined;

/** Like `needs`, for `runHostSuite`: code-server if it is here, else desktop VS Code if that can be downloaded. */
export function needsExtensionHost(): void {
  before(async function () {
    if (findProgram('code-server') && findProgram('chromium')) return;
    this.timeout(HOST_TIMEOUT_MS);
    try {
      desktopEditor = await downloadAndUnzipVSCode({ cachePath: join(TOOLS, 'vscode'), timeout: 10_000 });
    } catch {
      skipSuite(
        this,
        `VS Code could not be downloaded, and ${howToGet(findProgram('chromium') ? 'code-server' : 'chromium')}`,
      );
    }
  });
}

/**
 * Runs a file of mocha tests inside a real extension host, where they can import `vscode`, with the extension loaded
 * from its folder. Returns the titles that passed, and throws if any test failed or none ran.
 */
export async function runHostSuite(sandbox: Sandbox, suiteFile: string, extension = ROOT): Promise<string[]> {
  const report = join(sandbox.root, 'host-report.json');
  const tests = join(sandbox.root, 'host-suite.cjs');
  await bundleSuite(suiteFile, report, tests);
  if (desktopEditor) launchDesktop(desktopEditor, sandbox, extension, tests);
  else await launchCodeServer(sandbox, extension, tests);

  const { passes, failures } = await until("the extension host's report", () => sandbox.readJson(report), {
    timeoutMs: HOST_TIMEOUT_MS,
  });
  if (failures.length > 0)
    throw new Error(failures.map(({ fullTitle, err }) => `${fullTitle}: ${err.stack}`).join('\n\n'));
  if (passes.length === 0) throw new Error(`No test of ${suiteFile} ran`);
  return passes.map(({ fullTitle }) => fullTitle);
}

/** The editor loads a CommonJS file and calls its `run`. */
async function bundleSuite(suiteFile: string, report: string, outfile: string): Promise<void> {
  const mochaPath = require.resolve('mocha');
  const contents = `
    const { Mocha } = require(${JSON.stringify(mochaPath)});
    exports.run = () => new Promise((resolve) => {
      const mocha = new Mocha({ timeout: 60000, reporter: 'json', reporterOption: { output: ${JSON.stringify(report)} } });
      mocha.suite.emit('pre-require', globalThis, 'suite', mocha);
      try {
        require(${JSON.stringify(suiteFile)});
      } catch (error) {
        it('loads', () => { throw error; });
      }
      mocha.run(() => resolve());
    });`;
  const external = ['vscode', mochaPath];
  await build({ stdin: { contents, resolveDir: ROOT }, outfile, bundle: true, platform: 'node', external });
}

async function launchCodeServer(sandbox: Sandbox, extension: string, tests: string): Promise<void> {
  const editor = await startEditor(sandbox);
  const remote = (path: string) => `vscode-remote://${new URL(editor.url).host}${path}`;
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', remote(extension)],
    ['extensionTestsPath', remote(tests)],
  ]);
  const page = await editor.newPage();
  await page.goto(`${editor.url}/?${new URLSearchParams({ folder: sandbox.project, payload })}`);
}

/** Not the library's `runTests`, which would hand the editor this process's whole environment. */
function launchDesktop(program: string, sandbox: Sandbox, extension: string, tests: string): void {
  const data = join(sandbox.root, 'editor');
  const { DISPLAY, XAUTHORITY } = process.env;
  const args = [
    '--no-sandbox',
    '--disable-updates',
    '--skip-welcome',
    '--skip-release-notes',
    '--disable-workspace-trust',
    `--user-data-dir=${data}`,
    `--extensions-dir=${join(data, 'extensions')}`,
    `--extensionDevelopmentPath=${extension}`,
    `--extensionTestsPath=${tests}`,
  ];
  sandbox.spawn(program, [...args, sandbox.project], { env: { DISPLAY, XAUTHORITY } });
}
