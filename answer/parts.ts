import { parseJson } from '../core/json';
import { DIGEST_BYTES, isOnCall, type RequestLink } from '../core/page/link';
import { subjectOf, View } from '../core/page/messages';
import { toBase64 } from '../core/sealing/base64';
import { type Bytes, unseal } from '../core/sealing/sealing';

/** Gathers a view from the link and the side topic. It yields one only when every part is there, unaltered. */
export class Parts {
  private readonly found: (Bytes | undefined)[];

  constructor(
    private readonly link: RequestLink,
    private readonly key: string,
  ) {
    this.found = Array.from({ length: isOnCall(link) ? 2 : link.parts + 1 }, (_, index) =>
      index === 0 && !link.sealed ? new Uint8Array() : undefined,
    );
  }

  /** Says whether the text was a part that had been missing. */
  async add(sealed: string): Promise<boolean> {
    for (const [index, known] of this.found.entries()) {
      const bytes =
        !known && (await unseal({ key: this.key, subject: subjectOf(this.link), role: `part ${index}` }, sealed));
      if (!bytes) continue;
      this.found[index] = bytes;
      return true;
    }
    return false;
  }

  async assemble(): Promise<View | 'missing' | 'incomplete' | 'outdated'> {
    if (this.found.includes(undefined)) return 'missing';
    const whole = new Uint8Array(this.found.flatMap((part) => [...(part ?? [])]));
    const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', whole), 0, DIGEST_BYTES);
    if (toBase64(digest) !== this.link.digest) return 'incomplete';
    const text = new TextDecoder().decode(whole);
    const view = parseJson(text, View);
    // Parsing drops the fields that a newer hub has added, and then this page would not show all that is asked.
    return view && JSON.stringify(view).length === text.length ? view : 'outdated';
  }
}
