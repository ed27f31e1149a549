import { type Card, toNtfy } from '../cards/card';
import { hostOf, type Route } from '../route';
import type { NtfyClient, NtfyEvent } from './client';
import { InternalFailure, NtfyFailure } from './failure';

/** No server's limit is taken to be below this. */
const ALWAYS_FITS = 1000;
const PROBE: Card = { channel: 'side', title: 'TaskBell', message: 'Checking the size limit.', buttons: [] };

/** A 500 may pass, and so is retried. It means "too large" only if it comes again after a small message was taken. */
export async function publishMindingSize(client: NtfyClient, card: Card, route: Route): Promise<NtfyEvent> {
  const bytes = Buffer.byteLength(card.message);
  const attempt = (): Promise<NtfyEvent | undefined> =>
    client.publish(toNtfy(card, route)).catch((error: unknown) => {
      if (error instanceof InternalFailure && bytes > ALWAYS_FITS) return undefined;
      throw error;
    });
  const stored = (await attempt()) ?? (await client.publish(toNtfy(PROBE, route)).then(attempt));
  if (stored) return stored;
  const cause = `${hostOf(route)} takes no message of ${bytes} bytes (500).`;
  throw new NtfyFailure('message', `${cause} Set its message-size-limit to 4K.`);
}
