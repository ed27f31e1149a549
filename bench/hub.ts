import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { approvalOf, draftOf } from '../test/rig/fake-hub';
import { freePort } from '../test/rig/loopback';
import { type Ntfy, startNtfy } from '../test/rig/ntfy';
import { programPath } from '../test/rig/programs';
import { type Config, createSandbox } from '../test/rig/sandbox';
import { until } from '../test/rig/until';
import { pick, RISKY } from './commands';
import { install, type Product } from './product';
import { printRow } from './table';

/** By then the hub has let go of the socket that it keeps for a next message. */
const SETTLE_MS = 32_000;
const IDLE_MS = 20_000;
const ESTABLISHED = '01';

/** What a detached hub costs while it waits. */
export async function measureHub(): Promise<void> {
  if (process.platform !== 'linux') return console.log('  This part reads /proc, so it needs Linux.');
  const { ntfy, overTls } = await startSecureNtfy();
  const hubs: { what: string; pid: number; fresh: number }[] = [];
  for (const [transport, config] of Object.entries({ http: {}, TLS: overTls })) {
    for (const open of [0, 100]) {
      const pid = await occupy(await install(ntfy, config), ntfy, open);
      hubs.push({ what: `${open ? `${open} open requests` : 'Idle'}, ${transport}`, pid, fresh: memoryOf(pid) });
    }
  }
  await sleep(SETTLE_MS);
  const cpuBefore = hubs.map(({ pid }) => cpuOf(pid));
  await sleep(IDLE_MS);
  for (const [index, { what, pid, fresh }] of hubs.entries()) {
    const [memory, cpu, connections] = [memoryOf(pid), cpuOf(pid) - cpuBefore[index]!, connectionsOf(pid)];
    const target = { value: Math.max(memory, fresh), atMost: 70, unit: ' MB' };
    printRow(`${what}: memory`, `${fresh.toFixed(1)} MB`, `${memory.toFixed(1)} MB a minute later`, target);
    printRow(`${what}: CPU`, `${((100 * cpu) / IDLE_MS).toFixed(3)} %`, `${cpu.toFixed(1)} ms in ${IDLE_MS / 1000} s`);
    printRow(`${what}: ntfy connections`, `${connections}`, '', { value: connections, atMost: 1, unit: '' });
  }
}

/** Leaves a hub with a session, a ping sent, and this many approvals on the phone. Returns its pid. */
async function occupy(product: Product, ntfy: Ntfy, open: number): Promise<number> {
  const pushed = (count: number) => until('the pushes', async () => (await ntfy.events(product.topic)).length >= count);
  // The first hub after set-up has no code cache yet.
  await product.command('notify', 'Warming up.').ended;
  await product.sandbox.killHub('SIGTERM');
  await product.hook('Stop').ended;
  await pushed(2);
  const client = product.client();
  for (let round = 0; round < open; round++) {
    const { opened, outcome } = client.ask(draftOf(approvalOf(pick(RISKY, round))));
    outcome.catch(() => {});
    await opened;
  }
  await pushed(2 + open);
  return product.sandbox.hubPid()!;
}

async function startSecureNtfy(): Promise<{ ntfy: Ntfy; overTls: Config }> {
  const sandbox = await createSandbox();
  const [key, certificate, address] = [sandbox.path('key'), sandbox.path('cert'), `127.0.0.1:${await freePort()}`];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench -addext';
  const args = [...request.split(' '), 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', certificate];
  await sandbox.run(programPath('openssl'), args);
  const ntfy = await startNtfy({ config: { 'listen-https': address, 'key-file': key, 'cert-file': certificate } });
  return { ntfy, overTls: { NTFY_SERVER: `https://${address}`, NODE_EXTRA_CA_CERTS: certificate } };
}

/** The resident set in MB, as `ps` and `top` count them (2^20 bytes). It includes Node's own program, which is shared. */
function memoryOf(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
}

/** In ms, over all threads. */
function cpuOf(pid: number): number {
  const times = readdirSync(`/proc/${pid}/task`).map((id) => readFileSync(`/proc/${pid}/task/${id}/schedstat`, 'utf8'));
  return times.reduce((sum, line) => sum + Number.parseInt(line, 10) / 1e6, 0);
}

function connectionsOf(pid: number): number {
  const own = new Set(readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`)));
  const rows = readFileSync(`/proc/${pid}/net/tcp`, 'utf8')
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
  return rows.filter((row) => row[3] === ESTABLISHED && own.has(`socket:[${row[9]}]`)).length;
}
