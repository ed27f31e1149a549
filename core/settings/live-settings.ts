import { type FSWatcher, watch } from 'node:fs';
import { basename } from 'node:path';
import { Listeners } from '../listeners';
import type { Paths } from '../paths';
import { makePrivateFolder } from '../private-files';
import type { Overrides } from '../requests/origin';
import { readSettings, type Settings } from './settings';

/** The config file for a process that outlives changes to it. */
export class LiveSettings {
  /** A hint to read again. It may come more than once for one change. */
  readonly changed = new Listeners();
  private readonly watcher: FSWatcher | undefined;

  constructor(private readonly paths: Paths) {
    try {
      makePrivateFolder(paths.settings);
      // The folder is watched because editors replace the file.
      this.watcher = watch(paths.settings, (_change, name) => {
        if (name === basename(paths.config)) this.changed.emit();
      }).on('error', () => this.dispose());
    } catch {
      // With no watcher to be had, a change still takes effect at the next read.
    }
  }

  /** Always from the disk: a watcher's event can come after the request that needs the change. */
  read(overrides?: Overrides): Settings {
    return readSettings(this.paths.config, overrides);
  }

  dispose(): void {
    this.watcher?.close();
  }
}
