import { renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { messageOf, UserError } from '../errors';
import { parseJson } from '../json';
import { listIfPresent, makePrivateFolder, readIfPresent, replaceFile } from '../private-files';

/** Stands in every stored file. Raise it only together with a migration. */
const FORMAT = 1;
const AnyVersion = z.object({ format: z.int() });

/** Records of one kind, a file each, so that a write costs the same however many there are. */
export interface Shelf<T> {
  load(): Map<string, T>;
  /** Throws unless the record will outlive this hub. `name` must be safe as a file name. */
  save(name: string, record: T): void;
  /** For records whose loss does no harm: a failure is only logged. */
  trySave(name: string, record: T): void;
  remove(name: string): void;
}

export type OpenShelf = <T>(kind: string, schema: z.ZodMiniType<T>) => Shelf<T>;

export type Log = (message: string, fields?: Record<string, unknown>) => void;

/**
 * The hub's state on disk. Files are replaced atomically but not flushed: they must survive a crash of the hub,
 * whereas a power cut also ends every asker.
 */
export function diskStore(root: string, isHeld: () => boolean, log: Log): OpenShelf {
  return <T>(kind: string, schema: z.ZodMiniType<T>): Shelf<T> => {
    const folder = join(root, kind);
    const fileOf = (name: string): string => join(folder, `${name}.json`);
    const stored = z.object({ format: z.literal(FORMAT), record: schema });
    const attempt = (work: () => void): void => {
      try {
        work();
      } catch (error) {
        log(`could not update ${kind}`, { cause: messageOf(error) });
      }
    };
    const save = (name: string, record: T): void => {
      if (!isHeld()) throw new UserError('Another hub has taken over. Try again.');
      try {
        makePrivateFolder(folder);
        replaceFile(fileOf(name), JSON.stringify({ format: FORMAT, record }));
      } catch (error) {
        throw new UserError(
          `TaskBell cannot save to ${folder} (${messageOf(error)}). Free some space or make it writable.`,
        );
      }
    };
    const loadInto = (records: Map<string, T>, entry: string): void => {
      const file = join(folder, entry);
      // What a hub was writing when it was killed.
      if (entry.endsWith('.tmp')) return rmSync(file, { force: true });
      if (!entry.endsWith('.json')) return;
      const name = basename(entry, '.json');
      const text = readIfPresent(file) ?? '';
      const parsed = parseJson(text, stored);
      if (parsed) return void records.set(name, parsed.record);
      // An older version can be the hub for a while, between two newer ones.
      if (parseJson(text, AnyVersion)) return log('passed over a file that this version cannot read', { file });
      log('set a damaged file aside', { file });
      renameSync(file, join(folder, `${name}.damaged`));
    };
    return {
      load() {
        const records = new Map<string, T>();
        attempt(() => {
          for (const entry of listIfPresent(folder)) attempt(() => loadInto(records, entry));
        });
        return records;
      },
      save,
      trySave: (name, record) => attempt(() => save(name, record)),
      remove: (name) => attempt(() => isHeld() && rmSync(fileOf(name), { force: true })),
    };
  };
}
