// What follows the # in an address of the answer page. A browser sends none of it to the page's host.
import { fromBase64, toBase64 } from '../sealing/base64';

/** Where a phone's page finds the hub. */
export interface Place {
  server: string;
  topic: string;
}

export interface DeskLink {
  kind: 'desk';
  id: string;
  key: string;
}

export interface RequestLink extends Place {
  kind: 'request';
  id: string;
  /** The start of the SHA-256 of the whole view. */
  digest: string;
  /** Empty under ENCRYPT, where the browser holds the key. */
  key: string;
  /** How many parts wait on the side topic. */
  parts: number;
  /** Part 0, sealed. Empty if the card had no room for it. */
  sealed: string;
}

export interface NoteLink extends Place {
  kind: 'note';
  sealed: string;
}

export interface PairLink extends Place {
  kind: 'pair';
  key: string;
}

export type PageLink = DeskLink | RequestLink | NoteLink | PairLink;

export const DIGEST_BYTES = 16;

const ID = '([a-z0-9]{8,32})';
const PLACE = String.raw`([\w-]+)\.([\w-]{1,62})`;
const SHORT = String.raw`[\w-]{22}`;
const DESK = new RegExp(String.raw`^d\.${ID}\.(${SHORT})$`);
const REQUEST = new RegExp(String.raw`^r\.${PLACE}\.${ID}\.(${SHORT})\.(${SHORT}|)\.([0-3])-([\w-]*)$`);
const NOTE = new RegExp(String.raw`^n\.${PLACE}\.([\w-]+)$`);
const PAIR = new RegExp(String.raw`^k\.${PLACE}\.([\w-]{43})$`);

/** No character of the fragment needs escaping, in an address or in JSON. The sealed text is last. */
export function pageAddress(page: string, link: PageLink): string {
  return `${page}#${fieldsOf(link).join('.')}`;
}

function fieldsOf(link: PageLink): string[] {
  if (link.kind === 'desk') return ['d', link.id, link.key];
  const place = [toBase64(new TextEncoder().encode(link.server)), link.topic];
  switch (link.kind) {
    case 'request':
      return ['r', ...place, link.id, link.digest, link.key, `${link.parts}-${link.sealed}`];
    case 'note':
      return ['n', ...place, link.sealed];
    case 'pair':
      return ['k', ...place, link.key];
  }
}

/** Its card can be answered without the page, so the hub sends the one part only to a page that knocks. */
export function isOnCall({ parts, sealed }: RequestLink): boolean {
  return parts === 0 && !sealed;
}

export function readLink(fragment: string): PageLink | undefined {
  const [, deskId, deskKey] = DESK.exec(fragment) ?? [];
  if (deskId && deskKey) return { kind: 'desk', id: deskId, key: deskKey };
  const [, encoded = '', topic, ...fields] = REQUEST.exec(fragment) ?? NOTE.exec(fragment) ?? PAIR.exec(fragment) ?? [];
  const server = serverIn(encoded);
  if (!server || !topic) return undefined;
  const [first = '', digest = '', key = '', parts, sealed = ''] = fields;
  if (fragment.startsWith('n')) return { kind: 'note', server, topic, sealed: first };
  if (fragment.startsWith('k')) return { kind: 'pair', server, topic, key: first };
  return { kind: 'request', server, topic, id: first, digest, key, parts: Number(parts), sealed };
}

/** Only an address in its plainest form passes, so that the host which the page names is the one that it calls. */
function serverIn(encoded: string): string | undefined {
  try {
    const server = new TextDecoder().decode(fromBase64(encoded));
    const { protocol, origin, pathname } = new URL(server);
    return /^https?:$/.test(protocol) && `${origin}${pathname}`.replace(/\/+$/, '') === server ? server : undefined;
  } catch {
    return undefined;
  }
}
