import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Delivery } from '../requests/ping';
import type { Ran } from './programs';

/** A desktop notification. Its texts are short, and free of control characters other than line breaks and tabs. */
export interface Banner {
  id: string;
  title: string;
  body: string;
  sound: boolean;
  /** It stays up until it is withdrawn, where the desktop allows that. */
  lasting: boolean;
  /** Shown only on Linux. */
  buttons: { label: string; press(): void }[];
  /** What a click does on Linux, where it reaches the hub. */
  click?: () => void;
  /** What a click opens. A function is called as late as the system allows. */
  link?: string | (() => Promise<string | undefined>);
  /** On macOS, the app that a click raises when there is no link. */
  app?: string;
}

export interface ShownBanner {
  delivery: Promise<Delivery>;
  withdraw(): void;
  /** Leaves it on screen, but stops listening for a click. */
  release?(): void;
}

export async function linkOf({ link }: Banner): Promise<string | undefined> {
  return typeof link === 'function' ? link() : link;
}

export function bannerDelivery(ran: Ran, shownBy: string, cure: string): Delivery {
  return ran.ok
    ? { surface: 'banner', result: 'sent', detail: shownBy }
    : { surface: 'banner', result: 'failed', detail: `${ran.cause}. ${cure}` };
}

/** The build puts it beside the bundles. */
export function iconFile(): string | undefined {
  const file = join(__dirname, 'icon.png');
  return existsSync(file) ? file : undefined;
}
