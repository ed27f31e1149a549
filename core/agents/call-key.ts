import type * as Crypto from 'node:crypto';
import type { Payload } from './payload';
import type { Steering } from './steering';

const LONGEST_PLAIN_KEY = 500;

/** A short call is its own key, which spares its hook the loading of node:crypto. */
export function keyOf(steering: Steering, payload: Payload): string {
  const call = steering.callOf(payload);
  const text = JSON.stringify(call);
  return text.length <= LONGEST_PLAIN_KEY ? text : digestOf(call);
}

export function digestOf(value: unknown): string {
  const { createHash }: typeof Crypto = require('node:crypto');
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}
