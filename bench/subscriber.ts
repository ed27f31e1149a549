import { EventEmitter, on, once } from 'node:events';
import { get, request } from 'node:http';
import { readLines } from '../core/lines';
import { onCleanup } from '../test/rig/cleanup';
import { assertLoopback } from '../test/rig/loopback';
import type { Ntfy, NtfyEvent } from '../test/rig/ntfy';

export interface Arrival {
  card: NtfyEvent;
  at: number;
}

/** Resolves with the next message that fits. Call it before whatever causes that message. */
export type NextCard = (fits: (card: NtfyEvent) => unknown) => Promise<Arrival>;

const PATIENCE_MS = 60_000;

/** Unlike the rig's phone, which is polled, this notes the moment at which a message arrives. */
export async function subscribe(ntfy: Ntfy, topic: string): Promise<NextCard> {
  const arrivals = new EventEmitter();
  const stream = get(`${ntfy.url}/${topic}/json`);
  onCleanup(() => stream.destroy());
  const [response] = await once(stream, 'response');
  response.on('error', () => {});
  readLines(response, Infinity, (line) => arrivals.emit('card', { at: performance.now(), card: JSON.parse(line) }));
  return async (fits) => {
    for await (const [arrival] of on(arrivals, 'card', { signal: AbortSignal.timeout(PATIENCE_MS) })) {
      if (fits(arrival.card)) return arrival;
    }
  };
}

export function buttonOf(card: NtfyEvent, label: string) {
  return card.actions?.find((action) => action.label === label);
}

/** Returns the time of the tap. */
export function tap(card: NtfyEvent, label: string): number {
  const { url, method = 'POST', headers, body } = buttonOf(card, label)!;
  assertLoopback(url);
  const at = performance.now();
  request(url, { method, headers }, (response) => response.resume()).end(body);
  return at;
}
