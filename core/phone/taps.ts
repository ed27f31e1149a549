// What a button posts: "REQUEST STEP CHOICE NONCE".
import { createHmac, timingSafeEqual } from 'node:crypto';

export interface Choice {
  id: string;
  /** Which question of the request, from 0. */
  step: number;
  /** `approve`, `session`, `deny`, or an option's index. */
  choice: string;
}

export interface Tap extends Choice {
  nonce: string;
}

/** The request's own nonce never leaves the machine. Each button's is drawn from it, and is good for nothing else. */
export function buttonBody(secret: string, topic: string, choice: Choice): string {
  return `${choice.id} ${choice.step} ${choice.choice} ${nonceFor(secret, topic, choice)}`;
}

export function readTap(body: string): Tap | undefined {
  const [, id, step, choice, nonce] = /^([a-z0-9]{8,32}) (\d) (\w{1,8}) ([\w-]{22})$/.exec(body) ?? [];
  return id && step && choice && nonce ? { id, step: Number(step), choice, nonce } : undefined;
}

export function isGenuine(secret: string, topic: string, tap: Tap): boolean {
  return timingSafeEqual(Buffer.from(tap.nonce), Buffer.from(nonceFor(secret, topic, tap)));
}

function nonceFor(secret: string, topic: string, { id, step, choice }: Choice): string {
  return createHmac('sha256', secret).update(`${topic} ${id} ${step} ${choice}`).digest('base64url').slice(0, 22);
}
