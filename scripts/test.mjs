// `npm test [-- TIER or FILE...]`: installs what the tests need, builds, and runs them two files at a time.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { ensureDependencies, ROOT } from './dependencies.mjs';

// Slowest first, so that both workers finish together.
const TIERS = ['editor', 'agents', 'package', 'faults', 'browser', 'phone', 'desktop', 'process', 'unit'];
const STATES = ['pass', 'fail', 'pending'];
const TESTS = join(ROOT, 'test');

const chosen = process.argv.slice(2);
const files = (chosen.length > 0 ? chosen : TIERS).flatMap(filesOf);
if (files.length === 0) fail(`No tests in ${chosen.join(', ')}.`);

process.chdir(ROOT);
ensureDependencies();
runScript('tools.mjs', ...new Set(files.map((file) => relative(TESTS, file).split(sep)[0])));
runScript('build.mjs');

const { Mocha } = await import('mocha');
const results = await run(files);

const [passed, failed, skipped] = STATES.map((wanted) => results.filter((state) => state === wanted).length);
const skipsFail = Boolean(process.env.CI) && skipped > 0;
if (skipsFail) console.log('Under CI a skipped test is a failure.');
console.log(`${passed} passed, ${failed} failed, ${skipped} skipped`);
process.exitCode = failed > 0 || skipsFail ? 1 : 0;

function run(chosenFiles) {
  const mocha = new Mocha({ ...JSON.parse(readFileSync('.mocharc.json', 'utf8')), parallel: true, jobs: 2 });
  mocha.files = chosenFiles;
  const outcomes = [];
  return new Promise((done) => {
    const runner = mocha.run(() => done(outcomes));
    for (const state of STATES) runner.on(state, () => outcomes.push(state));
  });
}

function filesOf(word) {
  const isTier = TIERS.includes(word);
  const path = isTier ? join(TESTS, word) : resolve(word);
  if (!existsSync(path)) return isTier ? [] : fail(`"${word}" is neither a file nor a tier (${TIERS.join(', ')}).`);
  if (statSync(path).isFile()) return [path];
  const names = readdirSync(path, { recursive: true }).filter((name) => name.endsWith('.test.ts'));
  return names.map((name) => join(path, name));
}

function runScript(name, ...args) {
  const { status } = spawnSync(process.execPath, [join('scripts', name), ...args], { stdio: 'inherit' });
  if (status !== 0) fail(`scripts/${name} failed.`);
}

function fail(message) {
  console.error(message);
  process.exit(2);
}
