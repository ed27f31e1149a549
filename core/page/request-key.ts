import { createHmac } from 'node:crypto';

/** 128 bits that only the holder of the request's nonce can make, and that are good for one purpose. */
export function drawFromNonce(nonce: string, purpose: string): string {
  return createHmac('sha256', nonce).update(purpose).digest().subarray(0, 16).toString('base64url');
}
