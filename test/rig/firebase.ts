import type { NtfyEvent } from './ntfy';

const ENVELOPE_LIMIT = 4000;
const ENVELOPE_OVERHEAD = 750;

/**
 * The message as the Play Store app gets it from the public server: whatever the envelope exceeds its limit by is cut,
 * silently, from the end. Deliberately shares no code with the product's own estimate.
 */
export function cutByFirebase({ message = '', title = '', click = '', actions }: NtfyEvent): string {
  const buttons = actions ? escapedSize(asGoJson(actions)) : 0;
  const size =
    ENVELOPE_OVERHEAD + 2 * escapedSize(message) + 3 * escapedSize(title) + 2 * (escapedSize(click) + buttons);
  const bytes = Buffer.from(message);
  return bytes.subarray(0, Math.max(0, bytes.length - Math.max(0, size - ENVELOPE_LIMIT))).toString();
}

function escapedSize(text: string): number {
  return Buffer.byteLength(asGoJson(text)) - '""'.length;
}

function asGoJson(value: unknown): string {
  const asEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, asEscape);
}
