import { createHash } from 'node:crypto';
import type { Entry } from '../../hub/request-book';
import { DIGEST_BYTES, pageAddress } from '../../page/link';
import { LONGEST_SEALED, sideTitle, subjectOf } from '../../page/messages';
import { drawFromNonce } from '../../page/request-key';
import { type Bytes, bytesWithin, jsonBytes, type Seal } from '../../sealing/sealing';
import { phoneView } from '../page-view';
import type { Page, Route } from '../route';
import { costOf, roomOn } from './budget';
import { type Button, type Card, hasApprove } from './card';
import type { Deck } from './deck';
import { discreet } from './sealed';

/** With the card itself, four messages. */
const MOST_PARTS = 3;
const PART_BYTES = bytesWithin(LONGEST_SEALED);

/** A request packed for the answer page: as much as fits in the link of its card, and the rest on the side topic. */
export class PagePacket {
  readonly digest: string;
  readonly canApprove: boolean;
  private readonly bytes: Bytes;

  constructor(
    private readonly entry: Entry,
    private readonly route: Route,
    private readonly page: Page,
  ) {
    const view = phoneView(
      entry.request,
      drawFromNonce(entry.nonce, 'salt').slice(0, 16),
      MOST_PARTS * PART_BYTES,
      route,
    );
    this.bytes = jsonBytes(view);
    this.digest = createHash('sha256').update(this.bytes).digest().subarray(0, DIGEST_BYTES).toString('base64url');
    this.canApprove = view.noApprove === undefined;
  }

  /** Its address is as long whatever the number of parts. */
  button(label: string, parts: number = 0): Button {
    const { entry, route, page, digest } = this;
    const { server, topic } = route;
    const key = page.key ? '' : pageKey(entry, route);
    const link = { kind: 'request', server, topic, id: entry.request.id, digest, key, parts, sealed: '' } as const;
    return { kind: 'page', label, url: pageAddress(page.url, link) };
  }

  /** The card's own text has the first claim to its room. */
  attachTo({ main, subject }: Deck): Deck & { use: 'none' | 'on-call' | 'sent' } {
    const card = this.page.key ? discreet(main, this.button('Open')) : main;
    const bare = { subject, support: [], main: card };
    if (!card.buttons.some(({ kind }) => kind === 'page')) return { ...bare, use: 'none' };
    const isDirect = this.entry.request.body.kind === 'approval' && hasApprove(card);
    if (isDirect && this.bytes.length <= PART_BYTES) return { ...bare, use: 'on-call' };
    const inLink = Math.max(0, bytesWithin(roomOn(card, this.route) - costOf(card.message)));
    const count = Math.ceil(Math.max(0, this.bytes.length - inLink) / PART_BYTES);
    const support = Array.from({ length: count }, (_, index) => this.part(index + 1, inLink + index * PART_BYTES));
    const buttons = card.buttons.map((button) => (button.kind === 'page' ? this.button(button.label, count) : button));
    const parcel = inLink > 0 ? this.parcel(0, 0, inLink) : undefined;
    return { subject, support, main: { ...card, buttons, parcel }, use: 'sent' };
  }

  /** One message of the side topic. */
  part(number: number, start: number): Card {
    return sideParcel(this.entry, this.parcel(number, start, start + PART_BYTES));
  }

  private parcel(part: number, start: number, end: number): Card['parcel'] {
    return {
      under: sealFor(this.entry, this.route, this.digest, `part ${part}`),
      bytes: this.bytes.subarray(start, end),
    };
  }
}

export function sealFor(entry: Entry, route: Route, digest: string, role: Seal['role']): Seal {
  return { key: pageKey(entry, route), subject: subjectOf({ id: entry.request.id, digest }), role };
}

export function sideParcel({ request }: Entry, parcel: Card['parcel']): Card {
  return { channel: 'side', title: sideTitle('page', request.id), message: '', buttons: [], parcel };
}

/** Without ENCRYPT each request has a key of its own, which rides in the link as a button's nonce does. */
function pageKey({ nonce }: Entry, { page, topic }: Route): string {
  return page?.key ?? drawFromNonce(nonce, `page ${topic}`);
}
