import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Payload } from '../agents/payload';
import type { Paths } from '../paths';
import { listIfPresent, readIfPresent } from '../private-files';

/** A hub's statement of where it listens. Claims are numbered files, and the highest is the hub. */
export interface Claim {
  pid: number;
  version: string;
  host: 'editor' | 'detached';
  address: string;
  clientKey: string;
  hubKey: string;
}

const TEXTS = ['version', 'host', 'address', 'clientKey', 'hubKey'];

export function claimsFolder(paths: Paths): string {
  return join(paths.hub, 'claims');
}

/** Highest first. */
export function claimNumbers(paths: Paths): number[] {
  return listIfPresent(claimsFolder(paths))
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .toSorted((a, b) => b - a);
}

/** A hub that stops removes its socket. Looking for that is far quicker than failing to connect. */
export function mayBeListening({ address }: Claim): boolean {
  return !address.endsWith('.sock') || existsSync(address);
}

/** Undefined for a claim that is gone or damaged. */
export function readClaim(paths: Paths, number: number | undefined = claimNumbers(paths)[0]): Claim | undefined {
  if (number === undefined) return undefined;
  // Every hook that brings news reads a claim, and need build no schema.
  const saved = Payload.parse(readIfPresent(join(claimsFolder(paths), String(number))) ?? '');
  const pid = saved?.integer('pid');
  const [version, host, address, clientKey, hubKey] = TEXTS.map((name) => saved?.text(name));
  if (pid === undefined || !version || !address || !clientKey || !hubKey) return undefined;
  return host === 'editor' || host === 'detached' ? { pid, version, host, address, clientKey, hubKey } : undefined;
}
