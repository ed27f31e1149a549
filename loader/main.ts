// `load.cjs BUNDLE [ARGS]` runs a bundle that lies beside it, from V8's code cache. It runs before every shell
// command of every agent, so it imports nothing that Node has not loaded already.
import { closeSync, existsSync, fstatSync, mkdirSync, openSync, readFileSync, readSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { codeOf } from '../core/errors';
import { replaceFile } from '../core/private-files';

/** By then a server has started, and has compiled what the next start will need. */
const WARM_MS = 2000;
const LAUNCHER_WATCH_MS = 200;
const LAST_WORDS_MS = 1000;
const NEWLINE = 10;

const [name = ''] = process.argv.splice(2, 1);
const bundle = join(__dirname, `${name}.cjs`);
process.argv[1] = bundle;

const { source, stamp } = readBundle();

// A gate and an event run different parts of the hook.
const role = process.argv[3] === 'gate' ? 'gate' : name;
const cacheFile = join(__dirname, 'cache', `${role}-${process.versions.v8}-${process.version}-${process.arch}`);
const cache = readCache();
const script = new Script(source, { filename: bundle, cachedData: cache?.data });
saveCacheWhenWarm(cache && !script.cachedDataRejected ? cache.kinds : []);
if (name === 'hook') endWithLauncher();
script.runInThisContext()(exports, require, module, bundle, __dirname);

/** The bundle as a function. It is read into its place between the brackets, since each copy of it shows in the time. */
function readBundle(): { source: string; stamp: string } {
  const [opening, closing] = ['(function(exports,require,module,__filename,__dirname){', '\n})'];
  const descriptor = openSync(bundle, 'r');
  const { size, ino, mtimeMs, ctimeMs } = fstatSync(descriptor);
  const text = Buffer.allocUnsafe(opening.length + size + closing.length);
  const length = readSync(descriptor, text, text.write(opening), size, 0);
  closeSync(descriptor);
  // An empty hook would end well, which an agent takes for "no objection".
  if (size === 0 || length < size) throw new Error(`${bundle} is empty or cut short`);
  // A #! line is legal only at the very start.
  if (name === 'taskbell') text.write('//', opening.length);
  text.write(closing, opening.length + size);
  return { source: text.toString(), stamp: `${size} ${ino} ${mtimeMs} ${ctimeMs}` };
}

/**
 * V8 checks only the length of the source, and may crash on damaged data. So the file holds the data twice: comparing
 * the two takes a fraction of the time that loading a hash function would. Its last line is the bundle's stamp and the
 * kinds of run that the data has been through.
 */
function readCache(): { data: Buffer; kinds: string[] } | undefined {
  try {
    const saved = readFileSync(cacheFile);
    const end = saved.lastIndexOf(NEWLINE);
    const [savedStamp, ...kinds] = saved.toString('utf8', end + 1).split(',');
    const data = saved.subarray(0, end / 2);
    return savedStamp === stamp && data.equals(saved.subarray(end / 2, end)) ? { data, kinds } : undefined;
  } catch {
    return undefined;
  }
}

/** The first run of each kind adds what it has compiled. A bundle that does not name its kinds has one. */
function saveCacheWhenWarm(kinds: string[]): void {
  if (name !== 'hook') setTimeout(save, WARM_MS).unref();
  process.on('exit', save);

  function save(): void {
    try {
      const kind: string | undefined = module.exports.kindOfRun ? module.exports.kindOfRun() : 'start';
      if (kind === undefined || kinds.includes(kind)) return;
      kinds.push(kind);
      module.exports.compileMore?.();
      // Not recursive, so that a runtime that has just been removed stays removed.
      if (!existsSync(dirname(cacheFile))) mkdirSync(dirname(cacheFile));
      const data = script.createCachedData();
      replaceFile(cacheFile, Buffer.concat([data, data, Buffer.from(`\n${[stamp, ...kinds].join()}`)]));
    } catch {
      // A read-only or full disk costs only speed.
    }
  }
}

/** An agent ends a hook by killing the launcher, at times with a signal that cannot be passed on. */
function endWithLauncher(): void {
  const parent = process.ppid;
  // The launcher may have been killed while Node was starting.
  const launcher = Number(process.env.TASKBELL_LAUNCHER) || parent;
  const watch = setInterval(() => {
    if (process.ppid === parent && isAlive(launcher)) return;
    clearInterval(watch);
    setTimeout(() => process.exit(1), LAST_WORDS_MS).unref();
    process.kill(process.pid, 'SIGTERM');
  }, LAUNCHER_WATCH_MS).unref();
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}
