// Authenticated encryption between the hub and the answer page: AES-GCM, from WebCrypto on both sides.
import type * as z from 'zod/mini';
import { parseJson } from '../json';
import { fromBase64, toBase64 } from './base64';

export type Bytes = Uint8Array<ArrayBuffer>;

/** A sealed text opens only under the same key, for the same subject and in the same role. */
export interface Seal {
  /** 16 or 32 bytes, in base64url. */
  key: string;
  /** Names one request, as it was shown. */
  subject: string;
  /** `reply` goes from the page to the hub, and all others the opposite way. */
  role: 'reply' | 'status' | 'note' | `part ${number}`;
}

const IV_BYTES = 12;
const TAG_BYTES = 16;

export async function seal(under: Seal, bytes: Bytes): Promise<string> {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const hidden = new Uint8Array(await crypt('encrypt', under, iv, bytes));
  const whole = new Uint8Array(IV_BYTES + hidden.length);
  whole.set(iv);
  whole.set(hidden, IV_BYTES);
  return toBase64(whole);
}

/** Undefined for all that `seal` did not make under exactly this seal. */
export async function unseal(under: Seal, text: string): Promise<Bytes | undefined> {
  try {
    const whole = fromBase64(text);
    return new Uint8Array(await crypt('decrypt', under, whole.subarray(0, IV_BYTES), whole.subarray(IV_BYTES)));
  } catch {
    return undefined;
  }
}

export async function unsealJson<T>(under: Seal, text: string, schema: z.ZodMiniType<T>): Promise<T | undefined> {
  const bytes = await unseal(under, text);
  return bytes && parseJson(new TextDecoder().decode(bytes), schema);
}

export function jsonBytes(value: object): Bytes {
  return new TextEncoder().encode(JSON.stringify(value));
}

/** How many bytes a sealed text of at most this length can hold. Negative if not even an empty one fits. */
export function bytesWithin(length: number): number {
  return Math.floor((length * 3) / 4) - IV_BYTES - TAG_BYTES;
}

/** Random bytes in base64url. A key takes 32. */
export function randomText(bytes: number): string {
  return toBase64(crypto.getRandomValues(new Uint8Array(bytes)));
}

async function crypt(way: 'encrypt' | 'decrypt', under: Seal, iv: Bytes, bytes: Bytes): Promise<ArrayBuffer> {
  const key = await crypto.subtle.importKey('raw', fromBase64(under.key), 'AES-GCM', false, [way]);
  const additionalData = jsonBytes(['TaskBell 1', under.subject, under.role]);
  return crypto.subtle[way]({ name: 'AES-GCM', iv, additionalData }, key, bytes);
}
