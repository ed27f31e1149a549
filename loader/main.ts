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

const [name = ''] = process.argv.splice(2, 1);
const bundle = join(__dirname, `${name}.cjs`);
process.argv[1] = bundle;

const { source, stamp } = readBundle();

// A gate and an event run different parts of the hook.
const role = process.argv[3] === 'gate' ? 'gate' : name;
const cacheFile = join(__dirname, 'cache', `${role}-${process.versions.v8}-${process.version}-${process.arch}`);
const cachedData = readCache();
const script = new Script(source, { filename: bundle, cachedData });
if (!cachedData || script.cachedDataRejected) saveCacheWhenWarm();
if (name === 'hook') endWithLauncher();
script.runInThisContext()(exports, require, module, bundle, __dirname);

/** The bundle as a function. It is read into its place between the brackets, since each copy of it shows in the time. */
function readBundle(): { source: string; stamp: Buffer } {
  const [opening, closing] = ['(function(exports,require,module,__filename,__dirname){', '\n})'];
  const descriptor = openSync(bundle, 'r');
  const { size, ino, mtimeMs, ctimeMs } = fstatSync(descriptor);
  const text = Buffer.allocUnsafe(opening.length + size + closing.length);
  const length = readSync(descriptor, text, text.write(opening), size, 0);
  closeSync(descriptor);
  // An empty hook would end well, which an agent takes for "no objection".
  if (size === 0 || length < size) throw new Error(`${bundle} is empty or cut short`);
  text.write(closing, opening.length + size);
  return { source: text.toString(), stamp: Buffer.from(`${size} ${ino} ${mtimeMs} ${ctimeMs}`) };
}

/**
 * V8 checks only the length of the source, and may crash on damaged data. So the file holds the data twice and then
 * the bundle's stamp: comparing them takes a fraction of the time that loading a hash function would.
 */
function readCache(): Buffer | undefined {
  try {
    const saved = readFileSync(cacheFile);
    const size = (saved.length - stamp.length) / 2;
    const data = saved.subarray(0, size);
    return data.equals(saved.subarray(size, 2 * size)) && stamp.equals(saved.subarray(2 * size)) ? data : undefined;
  } catch {
    return undefined;
  }
}

function saveCacheWhenWarm(): void {
  const timer = setTimeout(save, WARM_MS).unref();
  process.once('exit', save);

  function save(): void {
    clearTimeout(timer);
    process.off('exit', save);
    try {
      // A bundle can decline a run that was not typical of it.
      if (module.exports.prepareCache?.() === false) return;
      // Not recursive, so that a runtime that has just been removed stays removed.
      if (!existsSync(dirname(cacheFile))) mkdirSync(dirname(cacheFile));
      const data = script.createCachedData();
      replaceFile(cacheFile, Buffer.concat([data, data, stamp]));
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
