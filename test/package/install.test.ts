import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { RUNTIME_FILES } from '../../core/install/runtime';
import { VERSION } from '../../core/version';
import { connectMcp } from '../rig/mcp';
import { startNtfy } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { needs } from '../rig/programs';
import { createSandbox, ROOT } from '../rig/sandbox';

const NOTICES = 'dist/THIRD-PARTY-NOTICES.txt';
const QUIETLY = ['--prefer-offline', '--no-audit', '--no-fund'];

/** npm and git keep the developer's own settings, for the registry and its cache. TaskBell never runs with them. */
async function run(cwd: string, command: string, ...args: string[]) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_config_(local_)?prefix|GIT_)/.test(name)),
  );
  return (await promisify(execFile)(command, args, { cwd, env })).stdout;
}

describe('the packages', function () {
  this.timeout(240_000);
  needs('ntfy');
  let scratch: string;
  let source: string;

  // A copy, since packing rebuilds dist/ and other tests are running from it.
  before(async () => {
    scratch = (await createSandbox()).tmp;
    source = join(scratch, 'source');
    const files = (await run(ROOT, 'git', 'ls-files', '-coz', '--exclude-standard')).split('\0');
    for (const file of files.filter((name) => name && existsSync(join(ROOT, name))))
      cpSync(join(ROOT, file), join(source, file));
    await run(source, 'git', 'init', '-q');
    await run(source, 'git', 'add', '-A');
    await run(
      source,
      'git',
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgsign=false',
      'commit',
      '-qnm',
      'Copy',
    );
    symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
  });

  /** Set-up from the installed command, which is then deleted; a question from an agent; a tap on the phone. */
  async function askThrough(prefix: string, command: string) {
    const ntfy = await startNtfy();
    const sandbox = await createSandbox({ config: ntfy.config });
    const phone = await startPhone(ntfy, 'android');
    const setup = await sandbox.run(join(prefix, command), ['setup', '--yes', '--agents', 'claude-code']);
    assert.equal(setup.code, 0, setup.stderr);
    rmSync(prefix, { recursive: true });
    const entry = sandbox.readJson('.claude.json').mcpServers.taskbell;
    const mcp = await connectMcp(sandbox, { command: [entry.command, ...entry.args] });
    const reply = mcp.call('ask', { questions: [{ question: 'Which database?', options: ['Postgres', 'SQLite'] }] });
    await (await phone.nextCard(/Which database/)).tap('SQLite');
    assert.deepEqual((await reply).structured, {
      status: 'answered',
      answers: [{ question: 'Which database?', answer: ['SQLite'] }],
    });
  }

  it('answer a question from the tarball, which holds only what it should', async () => {
    await run(source, 'npm', 'pack', '--pack-destination', scratch);
    const prefix = join(scratch, 'global');
    await run(scratch, 'npm', 'install', '--global', '--prefix', prefix, ...QUIETLY, `./taskbell-${VERSION}.tgz`);
    const folder = join(prefix, 'lib/node_modules/taskbell');
    const expected = /^(LICENSE|README\.md|package\.json|dist|docs)$/;
    assert.deepEqual(
      readdirSync(folder).filter((name) => !expected.test(name)),
      [],
    );
    assert.deepEqual(
      readdirSync(join(folder, 'dist')).toSorted(),
      [...RUNTIME_FILES, 'THIRD-PARTY-NOTICES.txt'].toSorted(),
    );
    const notices = readFileSync(join(folder, NOTICES), 'utf8');
    for (const name of ['@modelcontextprotocol/sdk', 'zod', 'dotenv'])
      assert.match(notices, new RegExp(`^${name} [\\d.]+ \\(`, 'm'));
    assert.doesNotMatch(notices, /^mocha /m);
    await askThrough(prefix, 'bin/taskbell');
  });

  for (const [place, flags, command] of [
    ['project', [], 'node_modules/.bin/taskbell'],
    ['global', ['--global'], 'bin/taskbell'],
  ] as const) {
    it(`answer a question from a ${place} install out of git`, async () => {
      const prefix = join(scratch, `git-${place}`);
      mkdirSync(prefix);
      await run(
        prefix,
        'npm',
        'install',
        ...flags,
        '--prefix',
        prefix,
        ...QUIETLY,
        `git+${pathToFileURL(source).href}`,
      );
      await askThrough(prefix, command);
    });
  }

  it('put the runtime and the notices in the extension, and no source', async () => {
    await run(source, 'npm', 'run', 'package');
    assert.ok(existsSync(join(source, 'taskbell.vsix')));
    const files = (await run(source, 'npx', '--no', 'vsce', 'ls', '--no-dependencies')).trim().split('\n');
    for (const file of [...RUNTIME_FILES.map((name) => `dist/${name}`), NOTICES, 'LICENSE'])
      assert.ok(files.includes(file), file);
    assert.deepEqual(
      files.filter((file) => !/^(dist\/[^/]+|media\/.+|LICENSE|[A-Z]+\.md|package\.json)$/.test(file)),
      [],
    );
  });
});
