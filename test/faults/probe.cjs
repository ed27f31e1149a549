// Loaded ahead of a built program, to watch it from inside. It reports to the file that PROBE_LOG names.
const fs = require('node:fs');
const net = require('node:net');

const note = (entry) => fs.appendFileSync(process.env.PROBE_LOG, `${JSON.stringify(entry)}\n`);

function before(owner, name, listener) {
  const original = owner[name];
  owner[name] = function (...args) {
    listener.apply(this, args);
    return original.apply(this, args);
  };
}

// A step is anything that the world outside can see: a file put in place, or bytes sent.
// Steps are counted by kind, since the order among kinds differs from run to run.
const counts = new Map();
function step(kind) {
  if (process.env.DIE_BEFORE_STEP === undefined) return;
  counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const name = `${kind} ${counts.get(kind)}`;
  note({ step: name });
  if (name === process.env.DIE_BEFORE_STEP) process.kill(process.pid, process.env.STEP_SIGNAL ?? 'SIGKILL');
}
before(fs, 'unlinkSync', (file) => String(file).includes('/drops/') && step('take a drop'));
before(fs, 'linkSync', () => step('claim'));
before(fs, 'renameSync', (_from, to) => step(`save ${to.split('/').at(-2)}`));
for (const method of ['_write', '_writev']) {
  before(net.Socket.prototype, method, function () {
    step(this.server ? 'reply' : 'send to ntfy');
  });
}

before(net.Socket.prototype, 'connect', (...args) => {
  const [{ path, host, port }] = args.flat();
  if (!path) note({ reached: `${host}:${port}` });
});
before(require('node:dns'), 'lookup', (host) => net.isIP(host) || note({ reached: host }));
before(require('node:dgram'), 'createSocket', () => note({ reached: 'udp' }));

process.on('SIGUSR2', () => {
  globalThis.gc();
  note({ heapUsed: process.memoryUsage().heapUsed, handles: process.getActiveResourcesInfo().length });
});

// Each SIGWINCH moves the wall clock on by an hour. The clock's naps are cut short, so that it soon sees that.
let skew = 0;
process.on('SIGWINCH', () => (skew += 3_600_000));
const { now } = Date;
Date.now = () => now() + skew;
const { setTimeout } = globalThis;
globalThis.setTimeout = (callback, ms, ...args) => setTimeout(callback, ms === 15_000 ? 200 : ms, ...args);
