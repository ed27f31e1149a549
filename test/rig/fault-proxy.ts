import { createServer, type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from './loopback';

export interface SeenRequest {
  method: string;
  /** With its query, and without the proxy's sub-path. */
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export type Fault =
  /** `code` is ntfy's own error code, such as 42908. */
  | { status: number; code?: number; headers?: Record<string, string> }
  | { delayMs: number }
  /** Takes the request and never answers. */
  | 'silence'
  | 'reset';

/** A reverse proxy that records requests and misbehaves on demand. Give TaskBell its `url` as the server. */
export async function startFaultProxy(target: string, { subPath = '' } = {}): Promise<FaultProxy> {
  const proxy = new FaultProxy(target, subPath);
  proxy.url = (await listen(createServer((...exchange) => void proxy.serve(...exchange).catch(() => {})))) + subPath;
  return proxy;
}

export class FaultProxy {
  url = '';
  readonly requests: SeenRequest[] = [];
  /** Applies to each new request; a function chooses by request. `undefined` passes it on. */
  fault: Fault | ((request: SeenRequest) => Fault | undefined) | undefined;
  private readonly open = new Map<ServerResponse, IncomingMessage>();

  constructor(
    private readonly target: string,
    private readonly subPath: string,
  ) {}

  /** Responses still flowing, which for ntfy means subscriptions. */
  get openStreams(): number {
    return this.open.size;
  }

  /** The open streams stay connected but carry nothing more, as after a change of network. */
  silenceStreams(): void {
    for (const upstream of this.open.values()) upstream.unpipe();
  }

  async serve(incoming: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { method = 'GET', url = '/', headers } = incoming;
    if (!url.startsWith(this.subPath)) return response.writeHead(404).end();
    const body = await buffer(incoming);
    const seen = { method, path: url.slice(this.subPath.length) || '/', headers, body: body.toString() };
    this.requests.push(seen);

    const fault = typeof this.fault === 'function' ? this.fault(seen) : this.fault;
    if (fault === 'silence') return undefined;
    if (fault === 'reset') return response.destroy();
    if (fault && 'status' in fault) {
      const error = { code: fault.code ?? fault.status * 100 + 1, http: fault.status, error: 'injected fault' };
      response.writeHead(fault.status, { 'Content-Type': 'application/json', ...fault.headers });
      return response.end(JSON.stringify(error));
    }
    if (fault) await sleep(fault.delayMs, undefined, { ref: false });

    const outgoing = request(this.target, { method, path: seen.path, headers, agent: false }, (upstream) => {
      this.open.set(response, upstream);
      upstream.on('error', () => response.destroy()).pipe(response.writeHead(upstream.statusCode!, upstream.headers));
    });
    response.on('close', () => {
      this.open.delete(response);
      outgoing.destroy();
    });
    return outgoing.on('error', () => response.destroy()).end(body);
  }
}
