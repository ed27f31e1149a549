import * as z from 'zod/mini';
import { codeOf, messageOf } from '../../errors';
import { parseJson } from '../../json';
import { headline } from '../../text';
import { type Access, hostOf } from '../route';

/**
 * - `outage`: the network or the server is down.
 * - `throttled`: too many requests for now.
 * - `quota`: no messages are left today.
 * - `setup`: nothing will pass until a person changes a setting or a right.
 * - `message`: the server will never take this message, though it may take others.
 */
export type FailureKind = 'outage' | 'throttled' | 'quota' | 'setup' | 'message';

/** Its message names the cause and the cure, and never the topic or the token. */
export class NtfyFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

/** ntfy's own 500. Version 2.21 also answers so to a message past its size limit, if it takes attachments. */
export class InternalFailure extends NtfyFailure {}

const MINUTE = 60_000;

/** The first and the longest pause. ntfy.sh bans an address that keeps earning 4xx answers. */
const PAUSES: Record<FailureKind, [number, number]> = {
  outage: [500, MINUTE / 2],
  throttled: [5000, MINUTE],
  quota: [10 * MINUTE, 60 * MINUTE],
  setup: [5 * MINUTE, 60 * MINUTE],
  message: [5 * MINUTE, 60 * MINUTE],
};

/** How long to wait, when `earlier` failures came in a row before this one. */
export function pauseAfter({ kind, retryAfterMs }: NtfyFailure, earlier: number): number {
  const [first, longest] = PAUSES[kind];
  return Math.max(Math.min(first * 2 ** earlier, longest), Math.min(retryAfterMs, 60 * MINUTE));
}

const ErrorBody = z.object({ code: z.number(), error: z.string() });
const DAILY_QUOTA = 42908;
const INTERNAL = 50001;
const FAILED_LOGINS = 42909;

export function refusalOf(access: Access, status: number, body: string, retryAfter?: string): NtfyFailure {
  const host = hostOf(access);
  const error = parseJson(body, ErrorBody);
  const fail = (kind: FailureKind, message: string): NtfyFailure =>
    new NtfyFailure(kind, message, (Number(retryAfter) || 0) * 1000);
  if (status === 401 || error?.code === FAILED_LOGINS) {
    return fail('setup', `${host} refused the login (${status}). Set NTFY_TOKEN to a valid access token.`);
  }
  if (status === 403 && access.proxy && !error) {
    return fail('setup', `The proxy refuses ${host} (403). Have it allowed there, or add it to NO_PROXY.`);
  }
  if (status === 403) {
    const cure = access.token ? "Give the token's user" : 'Set NTFY_TOKEN to the token of a user who has';
    return fail('setup', `${host} denied access (403). ${cure} read-write access to TOPIC*.`);
  }
  if (status === 407) return fail('setup', 'The proxy wants a login (407). Put it in HTTPS_PROXY.');
  if (error?.code === DAILY_QUOTA) return quotaSpent(access, (Number(retryAfter) || 0) * 1000);
  if (status === 429) return fail('throttled', `${host} is limiting requests from this address (429). Wait a minute.`);
  if (error?.code === INTERNAL) return new InternalFailure('outage', `${host} is in trouble (500). Try again soon.`);
  if (status >= 500 || status === 408) return fail('outage', `${host} is in trouble (${status}). Try again soon.`);
  if (status >= 300 && status < 400) {
    return fail('setup', `${host} redirects elsewhere (${status}). Set NTFY_SERVER to the final address.`);
  }
  if (status === 413 || (status === 400 && error)) {
    const why = headline(error?.error ?? 'too large', 100);
    return fail('message', `${host} refused the message (${status}: ${why}). Check the server's limits.`);
  }
  return notNtfy(access, status);
}

export function quotaSpent(access: Access, retryAfterMs?: number): NtfyFailure {
  const cause = `Today's message quota on ${hostOf(access)} is used up (429).`;
  return new NtfyFailure(
    'quota',
    `${cause} Wait for it to reset, or use a paid plan or your own server.`,
    retryAfterMs,
  );
}

/** A hotel's login page answers 200, and goes away by itself. */
export function notNtfy(access: Access, status: number): NtfyFailure {
  const message = `${hostOf(access)} did not answer like an ntfy server (${status}). Check NTFY_SERVER and the network.`;
  return new NtfyFailure(status === 200 ? 'outage' : 'setup', message);
}

export function failureOf(access: Access, error: unknown): NtfyFailure {
  if (error instanceof NtfyFailure) return error;
  const cause = codeOf(error) ?? headline(messageOf(error), 100);
  const cure = /CERT|SIGNATURE|ISSUER/.test(cause)
    ? 'Set NODE_EXTRA_CA_CERTS to the PEM file of its authority.'
    : `Check the network and ${access.proxy ? 'HTTPS_PROXY' : 'NTFY_SERVER'}.`;
  return new NtfyFailure('outage', `Cannot reach ${hostOf(access)} (${cause}). ${cure}`);
}
