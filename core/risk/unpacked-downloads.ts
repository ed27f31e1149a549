import { type Call, listed, valuesOf } from './call';
import { isTemporary, resolvePath } from './places';
import { DOWNLOAD, isUnknown } from './unknown';

/** What an archive holds is unknown, so only a script with such a name is taken to come from it. */
const INSTALLER = /(\/install|\binstall[\w-]{0,40}\.(sh|ps1|py))$/;
const SYSTEM_INSTALL = '/bin/install /usr/bin/install';

/** Remembers where the files of a downloaded archive may lie. In doubt, that is anywhere. */
export class UnpackedDownloads {
  private reach: 'nowhere' | 'temp' | 'anywhere' = 'nowhere';

  /** `contents` gives the text of a file that an earlier part of the command wrote. */
  follow({ program, args, stdin, cwd, places }: Call, contents: (file: string) => string | undefined): void {
    if (this.reach === 'anywhere') return;
    if (this.reach === 'temp' && listed('mv cp ln rsync ditto tar unzip', program)) this.reach = 'anywhere';
    else if (listed('tar unzip', program) && [stdin, ...args.map(contents)].some((text) => text?.includes(DOWNLOAD))) {
      const folder = valuesOf(args, '-C --directory -d').at(-1);
      this.reach = folder && isTemporary(resolvePath(folder, cwd, places.home), places) ? 'temp' : 'anywhere';
    }
  }

  mayHoldInstaller(file: string, { cwd, places }: Call): boolean {
    if (this.reach === 'nowhere' || !INSTALLER.test(file) || listed(SYSTEM_INSTALL, file)) return false;
    const path = resolvePath(file, cwd, places.home);
    return this.reach === 'anywhere' || isUnknown(path) || isTemporary(path, places);
  }
}
