import { join } from 'node:path';
import * as z from 'zod/mini';
import { parseJson } from '../json';
import type { Paths } from '../paths';
import { listIfPresent, readIfPresent } from '../private-files';

/** A hub's statement of where it listens. Claims are numbered files, and the highest is the hub. */
const Claim = z.object({
  pid: z.int(),
  version: z.string(),
  host: z.enum(['editor', 'detached']),
  address: z.string(),
  clientKey: z.string(),
  hubKey: z.string(),
});
export type Claim = z.infer<typeof Claim>;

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

/** Undefined for a claim that is gone or damaged. */
export function readClaim(paths: Paths, number: number | undefined = claimNumbers(paths)[0]): Claim | undefined {
  if (number === undefined) return undefined;
  return parseJson(readIfPresent(join(claimsFolder(paths), String(number))) ?? '', Claim);
}
