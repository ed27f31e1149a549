import { read } from 'node:fs';
import { Payload } from '../core/agents/payload';
import { codeOf } from '../core/errors';
import { describeSize, LIMITS } from '../core/requests/limits';

const PATIENCE_MS = 5000;
const RETRY_MS = 5;
const CHUNK = 64 * 1024;
/** Each try parses all that has come, so their number is bounded to keep the cost linear. */
const EARLY_TRIES = 8;

let reading = false;

export function isStdinStuck(): boolean {
  return reading;
}

/**
 * Ends as soon as a whole object has come, because some agents never close stdin.
 * It reads the descriptor itself: `process.stdin` would load Node's streams and sockets.
 */
export function readPayload(): Promise<Payload> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let tries = 0;
    const parse = (): Payload | undefined => Payload.parse(Buffer.concat(chunks).toString());
    const finish = (payload: Payload | undefined, problem: string): void => {
      clearTimeout(timer);
      if (payload) resolve(payload);
      else reject(new Error(problem));
    };
    const timer = setTimeout(() => finish(parse(), `it did not arrive within ${PATIENCE_MS / 1000} s`), PATIENCE_MS);
    // This one read would otherwise start four threads.
    process.env.UV_THREADPOOL_SIZE = '1';
    const buffer = Buffer.allocUnsafe(CHUNK);
    const next = (): void => {
      reading = true;
      read(0, buffer, 0, CHUNK, null, (error, length) => {
        reading = false;
        if (codeOf(error) === 'EAGAIN') return void setTimeout(next, RETRY_MS);
        if (error || length === 0) return finish(parse(), size ? 'it is not a JSON object' : 'it is empty');
        size += length;
        if (size > LIMITS.payload) return finish(undefined, `it is over the limit of ${describeSize(LIMITS.payload)}`);
        chunks.push(Buffer.from(buffer.subarray(0, length)));
        const mayBeWhole = /\}\s*$/.test(buffer.toString('latin1', Math.max(0, length - 8), length));
        const payload = mayBeWhole && tries++ < EARLY_TRIES ? parse() : undefined;
        if (payload) finish(payload, '');
        else next();
      });
    };
    next();
  });
}
