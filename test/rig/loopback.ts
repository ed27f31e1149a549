import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { onCleanup } from './cleanup';

/** Serves on a free loopback port until clean-up, and returns the server's http address. */
export async function listen(server: Server): Promise<string> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  onCleanup(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `http://127.0.0.1:${await bind(server)}`;
}

/** For programs that cannot pick a port themselves. */
export async function freePort(): Promise<number> {
  const server = createServer();
  const port = await bind(server);
  await once(server.close(), 'close');
  return port;
}

async function bind(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

export function assertLoopback(url: string): void {
  const host = URL.canParse(url) ? new URL(url).hostname : '';
  // An address with no host reaches nothing, and tests of bad settings need those.
  if (!['', '127.0.0.1', 'localhost', '[::1]'].includes(host)) throw new Error(`Tests stay on loopback: ${url}`);
}
