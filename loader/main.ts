// `load.cjs BUNDLE [ARGS]` runs a bundle that lies beside it, from V8's code cache. It runs before every shell
// command of every agent, so it imports nothing that Node has not loaded already.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { processExists } from '../core/processes';
import { readCache, writeCache } from './code-cache';

/** By then a server has started, and has compiled what the next start will need. */
const WARM_MS = 2000;
const LAUNCHER_WATCH_MS = 200;
const LAST_WORDS_MS = 1000;
const UNNAMED_KINDS = 6;
/** Twice what the largest cache needs. Memory costs nothing until it is touched. */
const CACHE_ROOM = 2 * 1024 * 1024;

const [name = ''] = process.argv.splice(2, 1);
const bundle = join(__dirname, `${name}.cjs`);
process.argv[1] = bundle;

// A gate and an event run different parts of the hook.
const role = name === 'hook' && process.argv[3] === 'gate' ? 'gate' : name;
// V8 refuses a cache that was made under other flags, and the launcher gives a hook more or fewer of them.
const engine = [process.versions.v8, process.version, process.arch, process.execArgv.length].join('-');
const cacheFile = join(__dirname, 'cache', `${role}-${engine}`);
const { script, stamp, kinds } = compile();
// A hook that waits this long has not yet run what matters.
if (name !== 'hook') setTimeout(saveCache, WARM_MS).unref();
process.on('exit', saveCache);
if (name === 'hook') endWithLauncher();
script.runInThisContext()(exports, require, module, bundle, __dirname);

/** The bundle as a function. It is read into its place between the brackets, since each copy of it shows in the time. */
function compile(): { script: Script; stamp: string; kinds: string[] } {
  const [opening, closing] = ['(function(exports,require,module,__filename,__dirname){', '\n})'];
  const descriptor = openSync(bundle, 'r');
  const { size, ino, mtimeMs, ctimeMs } = fstatSync(descriptor);
  const room = Buffer.allocUnsafe(size + CACHE_ROOM);
  const length = readSync(descriptor, room, room.write(opening), size, 0);
  closeSync(descriptor);
  // An empty hook would end well, which an agent takes for "no objection".
  if (size === 0 || length < size) throw new Error(`${bundle} is empty or cut short`);
  // The CLI's #! line is legal only at the very start.
  if (name === 'taskbell') room.write('//', opening.length);
  const end = opening.length + size;
  const source = room.toString('utf8', 0, end + room.write(closing, end));
  const stamp = `${size} ${ino} ${mtimeMs} ${ctimeMs}`;
  const cache = readCache(cacheFile, stamp, room);
  const script = new Script(source, { filename: bundle, cachedData: cache?.data });
  return { script, stamp, kinds: cache && !script.cachedDataRejected ? cache.kinds : [] };
}

/** The first run of each kind adds what it has compiled. Where a bundle names no kinds, its first few runs do. */
function saveCache(): void {
  try {
    const kind: string | undefined = module.exports.kindOfRun
      ? module.exports.kindOfRun()
      : `${Math.min(kinds.length + 1, UNNAMED_KINDS)}`;
    if (kind === undefined || kinds.includes(kind)) return;
    kinds.push(kind);
    module.exports.compileMore?.();
    writeCache(cacheFile, stamp, { data: script.createCachedData(), kinds });
  } catch {
    // A read-only or full disk costs only speed.
  }
}

/** An agent ends a hook by killing the launcher, at times with a signal that cannot be passed on. */
function endWithLauncher(): void {
  const parent = process.ppid;
  // The launcher may have been killed while Node was starting.
  const launcher = Number(process.env.TASKBELL_LAUNCHER) || parent;
  const watch = setInterval(() => {
    if (process.ppid === parent && processExists(launcher)) return;
    clearInterval(watch);
    setTimeout(() => process.exit(1), LAST_WORDS_MS).unref();
    process.kill(process.pid, 'SIGTERM');
  }, LAUNCHER_WATCH_MS).unref();
}
