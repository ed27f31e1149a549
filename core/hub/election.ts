import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, linkSync, mkdtempSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { codeOf } from '../errors';
import type { Machine } from '../machine';
import { type Paths, pathsOf } from '../paths';
import { makePrivateFolder, PRIVATE_FILE } from '../private-files';
import { isNewer, VERSION } from '../version';
import { type Claim, claimNumbers, claimsFolder, readClaim } from './claims';
import { Connection } from './connection';

/** The right to be the hub. */
export interface Seat {
  claim: Claim;
  /** Hands over the clients, those that came during the election first. */
  accept(onClient: (socket: Socket) => void): void;
  isHeld(): boolean;
  /** From here on the holder counts as dead, so it must have stopped writing. */
  release(): void;
}

/** sun_path holds 104 bytes on macOS and 108 on Linux. */
const LONGEST_SOCKET_PATH = 100;
const SHORT_FOLDER_PREFIX = '/tmp/taskbell-';
const RETIRE_TIMEOUT_MS = 5000;

/**
 * Of any number of processes that call this at once, one gets the seat. Each listens first and then creates the next
 * numbered claim exclusively, which it may do only when the last holder is dead or an older version.
 */
export async function standForElection(machine: Machine, host: Claim['host']): Promise<Seat | undefined> {
  const paths = pathsOf(machine);
  makePrivateFolder(claimsFolder(paths));
  const last = claimNumbers(paths)[0] ?? 0;
  const lastClaim = readClaim(paths, last);
  const incumbent = lastClaim && (await Connection.dial(lastClaim));
  try {
    if (incumbent && !isNewer(VERSION, lastClaim.version)) return undefined;
    const seat = await listen(machine, paths, host);
    try {
      // Old claims are deleted, so a slow candidate can create a number that has been passed already.
      if (!createClaim(paths, last + 1, seat.claim) || !seat.isHeld()) {
        seat.release();
        return undefined;
      }
      if (incumbent) await retire(incumbent);
      removeClaimsBelow(paths, last + 1);
      return seat;
    } catch (error) {
      seat.release();
      throw error;
    }
  } finally {
    incumbent?.close();
  }
}

async function listen(machine: Machine, paths: Paths, host: Claim['host']): Promise<Seat> {
  const address = newAddress(machine, paths);
  const early = new Set<Socket>();
  let onClient = (socket: Socket): void => void early.add(socket);
  const server: Server = createServer({ pauseOnConnect: true }, (socket) => {
    // A client that vanishes is seen by its `close`.
    socket.on('error', () => socket.destroy());
    onClient(socket);
  });
  await once(server.listen(address), 'listening');
  if (machine.platform !== 'win32') chmodSync(address, PRIVATE_FILE);
  const newKey = (): string => randomBytes(16).toString('hex');
  const claim = { pid: process.pid, version: VERSION, host, address, clientKey: newKey(), hubKey: newKey() };
  return {
    claim,
    accept(listener) {
      onClient = listener;
      for (const socket of early) listener(socket);
      early.clear();
    },
    isHeld: () => isHighest(paths, claim),
    release() {
      server.close();
      for (const socket of early) socket.destroy();
      removeSocket(address);
    },
  };
}

/** By its key, not its number: the numbers begin again when the folder is removed. */
function isHighest(paths: Paths, claim: Claim): boolean {
  try {
    return readClaim(paths)?.hubKey === claim.hubKey;
  } catch {
    // No client can read the claim either.
    return false;
  }
}

function newAddress(machine: Machine, paths: Paths): string {
  const name = randomBytes(6).toString('hex');
  if (machine.platform === 'win32') return `\\\\.\\pipe\\taskbell-${name}`;
  const atHome = join(paths.hub, `${name}.sock`);
  if (Buffer.byteLength(atHome) <= LONGEST_SOCKET_PATH) return atHome;
  return join(mkdtempSync(SHORT_FOLDER_PREFIX), `${name}.sock`);
}

/** A hard link makes the claim appear whole and only if it is absent, on network file systems too. */
function createClaim(paths: Paths, number: number, claim: Claim): boolean {
  const draft = join(claimsFolder(paths), `${basename(claim.address)}.tmp`);
  try {
    writeFileSync(draft, JSON.stringify(claim), { mode: PRIVATE_FILE });
    linkSync(draft, join(claimsFolder(paths), String(number)));
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A hub that is too slow to go can do no harm: it checks its seat before each write. */
export async function retire(hub: Connection): Promise<void> {
  const timer = setTimeout(() => hub.close(), RETIRE_TIMEOUT_MS);
  hub.call('retire', {}).catch(() => undefined);
  await hub.closed;
  clearTimeout(timer);
}

function removeClaimsBelow(paths: Paths, number: number): void {
  for (const older of claimNumbers(paths).filter((candidate) => candidate < number)) {
    const address = readClaim(paths, older)?.address;
    if (address) removeSocket(address);
    rmSync(join(claimsFolder(paths), String(older)), { force: true });
  }
}

function removeSocket(address: string): void {
  if (!address.endsWith('.sock')) return;
  try {
    rmSync(address, { force: true });
    if (dirname(dirname(address)) === dirname(SHORT_FOLDER_PREFIX)) rmdirSync(dirname(address));
  } catch {
    // Its holder and its successor both clean up, and a leftover blocks nothing.
  }
}
