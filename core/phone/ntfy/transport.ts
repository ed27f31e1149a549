import { readFileSync } from 'node:fs';
import type { Agent, request } from 'node:http';
import { codeOf } from '../../errors';
import type { Access } from '../route';
import { NtfyFailure } from './failure';

export interface Transport {
  request: typeof request;
  agent: Agent;
  ca?: string[];
}

/** `timeout` closes a kept socket that has been idle for that long. */
const POOL = { keepAlive: true, maxFreeSockets: 1, timeout: 30_000 };

/** Loads only the modules that this server needs: TLS and the proxy agent cost start-up time and memory. */
export async function openTransport({ server, proxy, caFile }: Access): Promise<Transport> {
  if (server.startsWith('http:')) {
    const http = await import('node:http');
    return { request: http.request, agent: new http.Agent(POOL) };
  }
  const https = await import('node:https');
  const ca = caFile ? [...(await import('node:tls')).rootCertificates, readAuthorities(caFile)] : undefined;
  const agent = proxy
    ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { ...POOL, ca })
    : new https.Agent(POOL);
  return { request: https.request, agent, ca };
}

function readAuthorities(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    throw new NtfyFailure('setup', `${file} cannot be read (${codeOf(error)}). Correct NODE_EXTRA_CA_CERTS.`);
  }
}
