import { readFileSync } from 'node:fs';
import type { Agent, ClientRequest, RequestOptions } from 'node:http';
import type { SecureContext } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { codeOf } from '../../errors';
import type { Access } from '../route';
import { NtfyFailure } from './failure';

export interface Transport {
  request(path: string, options: RequestOptions): ClientRequest;
  close(): void;
}

/** `timeout` closes a kept socket that has been idle for that long. */
const POOL = { keepAlive: true, maxFreeSockets: 1, timeout: 30_000 };

/** Loads only the modules that this server needs: TLS and the proxy agent cost start-up time and memory. */
export async function openTransport(access: Access): Promise<Transport> {
  const http = await import('node:http');
  const closed = new AbortController();
  const secureContext = access.caFile ? await trusting(access.caFile) : undefined;
  const agent = access.server.startsWith('https:') ? await secureAgent(access, closed.signal) : new http.Agent(POOL);
  const shared = { agent, secureContext, rejectUnauthorized: true };
  return {
    // Editors replace `request` with one that swaps the agent for their own proxy's. They leave the class alone.
    request: (path, options) =>
      new http.ClientRequest({ ...urlToHttpOptions(new URL(access.server + path)), ...shared, ...options }),
    close() {
      closed.abort();
      agent.destroy();
    },
  };
}

/** `closed` ends the tunnels that a proxy has left unanswered, which the agent does not count as its own. */
async function secureAgent({ proxy }: Access, closed: AbortSignal): Promise<Agent> {
  if (!proxy) return new (await import('node:https')).Agent(POOL);
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  const options = { ...POOL, signal: closed };
  return Object.assign(new HttpsProxyAgent(proxy, options), { protocol: 'https:', defaultPort: 443 });
}

async function trusting(caFile: string): Promise<SecureContext> {
  const { createSecureContext, rootCertificates } = await import('node:tls');
  try {
    return createSecureContext({ ca: [...rootCertificates, readFileSync(caFile, 'utf8')] });
  } catch (error) {
    throw new NtfyFailure('setup', `${caFile} cannot be read (${codeOf(error)}). Correct NODE_EXTRA_CA_CERTS.`);
  }
}
