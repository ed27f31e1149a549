import type { IncomingMessage } from 'node:http';
import * as z from 'zod/mini';
import { codeOf } from '../../errors';
import { parseJson } from '../../json';
import { readLines } from '../../lines';
import type { Access } from '../route';
import { failureOf, notNtfy, refusalOf } from './failure';
import { openTransport, type Transport } from './transport';

export const NtfyEvent = z.object({
  id: z.string(),
  /** Seconds, by the server's clock. */
  time: z.number(),
  event: z.string(),
  topic: z.string(),
  /** Echoed only by servers that can update a card. */
  sequence_id: z.optional(z.string()),
  title: z.optional(z.string()),
  message: z.optional(z.string()),
  tags: z.optional(z.array(z.string())),
  attachment: z.optional(z.unknown()),
});
export type NtfyEvent = z.infer<typeof NtfyEvent>;

const Account = z.object({
  limits: z.object({ messages: z.number() }),
  stats: z.object({ messages_remaining: z.number() }),
});

export interface Allowance {
  daily: number;
  left: number;
}

const ANSWER_WITHIN_MS = 15_000;
const LONGEST_LINE = 256 * 1024;

/** ntfy's HTTP interface. It follows no redirect, and rejects only with an NtfyFailure. */
export class NtfyClient {
  private transport: Promise<Transport> | undefined;

  constructor(readonly access: Access) {}

  /** Resolves with the message as the server stored it. */
  async publish(message: object): Promise<NtfyEvent> {
    const stored = await this.fetch('/', NtfyEvent, ANSWER_WITHIN_MS, JSON.stringify(message));
    if (!stored) throw notNtfy(this.access, 200);
    return stored;
  }

  async allowance(withinMs: number): Promise<Allowance | undefined> {
    const account = await this.fetch('/v1/account', Account, withinMs);
    return account && { daily: account.limits.messages, left: account.stats.messages_remaining };
  }

  /** Tries the login and the right to read, at no cost in messages. */
  async checkAccess(topics: string, withinMs: number): Promise<void> {
    if (!(await this.fetch(`/${topics}/auth`, z.object({ success: z.literal(true) }), withinMs))) {
      throw notNtfy(this.access, 200);
    }
  }

  /** Stays open until the server or `signal` ends it. `since` is a time in seconds, or `all`. */
  subscribe(topics: string, since: string, signal: AbortSignal, onEvent: (event: NtfyEvent) => void): Promise<void> {
    return this.readEvents(`/${topics}/json?since=${since}`, signal, onEvent);
  }

  /** Reads the cache once. */
  poll(topics: string, since: string, onEvent: (event: NtfyEvent) => void): Promise<void> {
    return this.readEvents(`/${topics}/json?poll=1&since=${since}`, AbortSignal.timeout(ANSWER_WITHIN_MS), onEvent);
  }

  dispose(): void {
    this.transport?.then((transport) => transport.close()).catch(() => undefined);
  }

  private readEvents(path: string, signal: AbortSignal, onEvent: (event: NtfyEvent) => void): Promise<void> {
    return this.exchange(path, undefined, signal, (response) =>
      readLines(response, LONGEST_LINE, (line) => {
        const event = parseJson(line, NtfyEvent);
        if (event) onEvent(event);
      }),
    );
  }

  private async fetch<T>(
    path: string,
    schema: z.ZodMiniType<T>,
    withinMs: number,
    body?: string,
  ): Promise<T | undefined> {
    let text = (): string => '';
    await this.exchange(path, body, AbortSignal.timeout(withinMs), (response) => {
      text = gather(response);
    });
    return parseJson(text(), schema);
  }

  /** Hands a successful response to `read`, and resolves at its end. */
  private async exchange(
    path: string,
    body: string | undefined,
    signal: AbortSignal,
    read: (response: IncomingMessage) => void,
  ): Promise<void> {
    const { access } = this;
    try {
      this.transport ??= openTransport(access);
      const transport = await this.transport.catch((error: unknown) => {
        this.transport = undefined;
        throw error;
      });
      const headers = access.token ? { Authorization: `Bearer ${access.token}` } : {};
      const options = { method: body ? 'POST' : 'GET', headers, signal };
      await new Promise<void>((resolve, reject) => {
        const send = (): void => {
          let answered = false;
          const outgoing = transport.request(path, options).on('response', (response) => {
            answered = true;
            const status = response.statusCode ?? 0;
            response.on('error', reject);
            if (status === 200) return read(response.on('end', resolve));
            const text = gather(response);
            response.on('end', () => reject(refusalOf(access, status, text(), response.headers['retry-after'])));
          });
          // The server may close a kept socket just as it is used again.
          outgoing.on('error', (error) =>
            outgoing.reusedSocket && !answered && codeOf(error) === 'ECONNRESET' ? send() : reject(error),
          );
          outgoing.end(body);
        };
        // A request that still waits for its proxy's tunnel reports no abort.
        signal.addEventListener('abort', reject, { once: true });
        send();
      });
    } catch (error) {
      throw failureOf(access, signal.aborted ? 'no answer in time' : error);
    }
  }
}

function gather(response: IncomingMessage): () => string {
  let text = '';
  response.setEncoding('utf8').on('data', (chunk: string) => {
    if (text.length < LONGEST_LINE) text += chunk;
  });
  return () => text;
}
