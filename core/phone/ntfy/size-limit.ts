import { type Access, hostOf } from '../route';
import { InternalFailure, NtfyFailure } from './failure';

/** No server's limit is taken to be below this. */
const ALWAYS_FITS = 1000;
const MOST_TRIES = 4;

/** Tells a 500 that means "too large" from one that will pass: it keeps coming, for a size that was never taken. */
export class SizeLimit {
  private largestTaken = ALWAYS_FITS;
  private readonly triesBySize = new Map<number, number>();

  noteTaken(bytes: number): void {
    this.largestTaken = Math.max(this.largestTaken, bytes);
  }

  judge(failure: NtfyFailure, bytes: number, access: Access): NtfyFailure {
    if (!(failure instanceof InternalFailure) || bytes <= this.largestTaken) return failure;
    const tries = (this.triesBySize.get(bytes) ?? 0) + 1;
    this.triesBySize.set(bytes, tries % MOST_TRIES);
    if (tries < MOST_TRIES) return failure;
    const cause = `${hostOf(access)} keeps failing on a message of ${bytes} bytes (500).`;
    return new NtfyFailure('message', `${cause} Set its message-size-limit to 4K.`);
  }
}
