import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import type { ConfigEntry } from '../agents/adapter';
import { hexDigest } from '../digest';
import { parseJson } from '../json';
import type { Machine } from '../machine';
import { readIfPresent, writePrivateFile } from '../private-files';
import type { ConfigText } from './config-edit';
import { layoutOf } from './layout';
import { whileLocked } from './lock';

const place = { file: z.string(), path: z.array(z.string()) };
const Entry: z.ZodMiniType<ConfigEntry> = z.union([
  z.object({ kind: z.enum(['json-key', 'json-default']), ...place, value: z.json() }),
  z.object({ kind: z.literal('json-item'), ...place, value: z.json(), onlyIfListed: z.optional(z.boolean()) }),
  z.object({ kind: z.literal('toml-table'), ...place, value: z.record(z.string(), z.json()) }),
  z.object({ kind: z.literal('file'), file: z.string(), text: z.string() }),
]);

const Ledger = z.object({
  /** By path. The entries are here because the variable that chose a file may not be set the next time. */
  files: z.record(
    z.string(),
    z.object({
      agent: z.string(),
      plain: z.array(Entry),
      gated: z.array(Entry),
      existed: z.boolean(),
    }),
  ),
  /** Those that we created, and remove once they are empty. */
  folders: z.array(z.string()),
  /** The shell start-up file that puts `taskbell` on PATH. */
  profile: z.optional(z.object({ file: z.string(), existed: z.boolean() })),
});
/** What set-up has changed outside TaskBell's own folders. */
export type Ledger = z.infer<typeof Ledger>;

export function readLedger(machine: Machine): Ledger {
  return parseJson(readIfPresent(layoutOf(machine).ledger) ?? '', Ledger) ?? { files: {}, folders: [] };
}

export function updateLedger(machine: Machine, change: (ledger: Ledger) => void): void {
  whileLocked(machine, () => {
    const ledger = readLedger(machine);
    const before = structuredClone(ledger);
    change(ledger);
    if (isDeepStrictEqual(before, ledger)) return;
    writePrivateFile(layoutOf(machine).ledger, `${JSON.stringify(ledger, null, 2)}\n`);
  });
}

/** The file before it had any entry of ours: `null` if there was none, and undefined if that is not known. */
export function readOriginal(machine: Machine, file: string): ConfigText | undefined {
  const record = readLedger(machine).files[file];
  return record && (record.existed ? readIfPresent(originalCopy(machine, file)) : null);
}

/** Apart from the ledger, which is read often: an agent's state file can hold many megabytes. */
export function saveOriginal(machine: Machine, file: string, text: ConfigText): void {
  const copy = originalCopy(machine, file);
  if (text === null) rmSync(copy, { force: true });
  else if (text !== readIfPresent(copy)) writePrivateFile(copy, text);
}

function originalCopy(machine: Machine, file: string): string {
  return join(layoutOf(machine).originals, hexDigest(file, 16));
}
