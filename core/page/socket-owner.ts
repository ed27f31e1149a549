import { promises as fs } from 'node:fs';
import type { Socket } from 'node:net';
import { release } from 'node:os';

const ESTABLISHED = '01';
const LISTENING = '0A';
/** A reading can skip a row while other sockets come and go. */
const READINGS = 3;

/**
 * Linux shows every user the arguments of every program, and so the address that a browser was started with.
 * It also says who owns each socket. In WSL the browser runs outside, and has no socket here.
 */
export async function isFromStranger({ localPort, remotePort }: Socket): Promise<boolean> {
  if (process.platform !== 'linux' || /microsoft/i.test(release())) return false;
  for (let reading = 0; localPort && remotePort && reading < READINGS; reading++) {
    const table = await fs.readFile('/proc/net/tcp', 'utf8').catch(() => '');
    if (!isStrangerIn(table, localPort, remotePort, process.getuid?.() ?? 0)) return false;
  }
  return true;
}

/** A table that lacks the hub's own socket, as in some sandboxes, says nothing about anyone. */
export function isStrangerIn(table: string, hubPort: number, callerPort: number, uid: number): boolean {
  const rows = table.split('\n').map((row) => row.trim().split(/\s+/));
  const loopback = (port: number): string => `0100007F:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  if (!rows.some(([, from, , state]) => from === loopback(hubPort) && state === LISTENING)) return false;
  const [, , , state, , , , owner] =
    rows.find(([, from, to]) => from === loopback(callerPort) && to === loopback(hubPort)) ?? [];
  return state !== ESTABLISHED || (owner !== String(uid) && owner !== '0');
}
