import { createHash } from 'node:crypto';
import type { Payload } from './payload';
import type { Steering } from './steering';

export function keyOf(steering: Steering, payload: Payload): string {
  return digestOf(steering.callOf(payload));
}

export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}
