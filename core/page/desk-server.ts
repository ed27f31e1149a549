import { once } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { isFromStranger } from './socket-owner';

/** Takes a sealed call about one request. Undefined if it was not sealed with that request's key. */
export type TakeCall = (id: string, sealed: string) => Promise<string | undefined>;

export interface DeskServer {
  port: number;
  dispose(): void;
}

/** Five answers at their limit, escaped and sealed. */
const LONGEST_CALL = 3 * 1024 * 1024;

const HEADERS = {
  'Cache-Control': 'no-store',
  // On top of the page's own policy, which has to allow any ntfy server.
  'Content-Security-Policy': "connect-src 'self'; frame-ancestors 'none'",
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

/** Serves the page on loopback. Port 0 takes any that is free. */
export async function startDeskServer(page: Buffer, wantedPort: number, takeCall: TakeCall): Promise<DeskServer> {
  const { createServer } = await import('node:http');
  const strangers = new WeakMap<Socket, Promise<boolean>>();

  const serve = async (request: IncomingMessage, response: ServerResponse): Promise<unknown> => {
    const send = (status: number, body: string | Buffer, type: string = 'text/plain'): unknown =>
      response.writeHead(status, { ...HEADERS, 'Content-Type': `${type}; charset=utf-8` }).end(body);
    const { method, url = '', headers, socket } = request;
    const host = `127.0.0.1:${socket.localPort}`;
    const isForeign = headers.host !== host || (headers.origin ?? `http://${host}`) !== `http://${host}`;
    if (isForeign || (await strangers.get(socket))) {
      return send(403, 'This page opens only at the address that TaskBell gave, and for the user who runs it.');
    }
    if (method === 'GET' && url === '/') return send(200, page, 'text/html');
    if (method !== 'POST') return send(404, 'There is nothing here.');
    if (!(Number(headers['content-length']) <= LONGEST_CALL)) return send(413, 'That is too long.');
    const result = await takeCall(url.slice(1), (await request.setEncoding('latin1').toArray()).join(''));
    return result ? send(200, result) : send(404, 'No request has this address.');
  };

  const server = createServer((request, response) => void serve(request, response).catch(() => response.destroy()));
  server.on('connection', (socket) => strangers.set(socket, isFromStranger(socket)));
  await once(server.listen(wantedPort, '127.0.0.1'), 'listening');
  // A failure to accept one connection is no reason for the hub to end.
  server.on('error', () => undefined);
  return {
    port: portOf(server),
    dispose() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function portOf(server: Server): number {
  const address = server.address();
  return typeof address === 'object' && address ? address.port : 0;
}
