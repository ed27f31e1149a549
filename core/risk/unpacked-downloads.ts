import { type Call, listed, valuesOf } from './call';
import { accessesOf } from './file-access';
import { isTemporary, isWithin, resolvePath } from './places';
import { DOWNLOAD, isUnknown } from './unknown';

/** What an archive holds is unknown, so only a script with such a name is taken to come from it. */
const INSTALLER = /(\/install|\binstall[\w-]{0,40}\.(sh|ps1|py))$/;
const SYSTEM_INSTALL = '/bin/install /usr/bin/install';
/** Each later path is compared with each folder. */
const MAX_FOLDERS = 16;

/** Remembers where the files of a downloaded archive may lie. In doubt, that is anywhere. */
export class UnpackedDownloads {
  private readonly folders: string[] = [];
  private isAnywhere = false;

  /** `contents` gives the text of a file that an earlier part of the command wrote. */
  follow(call: Call, contents: (file: string) => string | undefined): void {
    const { program, args, stdin, cwd, places } = call;
    if (listed('tar unzip', program) && [stdin, ...args.map(contents)].some((text) => text?.includes(DOWNLOAD))) {
      // Without a plain flag, the folder may still be named in a cluster such as `-xzC`.
      const folder = valuesOf(args, '-C --directory -d').at(-1);
      if (folder) this.add([resolvePath(folder, cwd, places.home)]);
      else this.isAnywhere = true;
    } else if (this.folders.length > 0 && listed('mv cp ln rsync ditto', program)) {
      const accesses = accessesOf(call);
      if (accesses.some(({ mode, path }) => mode !== 'write' && this.mayHold(path, call)))
        this.add(accesses.filter(({ mode }) => mode === 'write').map(({ path }) => path));
    }
  }

  mayHoldInstaller(file: string, call: Call): boolean {
    if (!this.isAnywhere && this.folders.length === 0) return false;
    if (!INSTALLER.test(file) || listed(SYSTEM_INSTALL, file)) return false;
    return this.mayHold(resolvePath(file, call.cwd, call.places.home), call);
  }

  private mayHold(path: string, { places }: Call): boolean {
    if (this.isAnywhere || isUnknown(path) || isTemporary(path, places)) return true;
    return this.folders.some((folder) => isWithin(path, folder) || isWithin(folder, path));
  }

  private add(more: string[]): void {
    if (this.folders.length + more.length > MAX_FOLDERS || more.some(isUnknown)) this.isAnywhere = true;
    else this.folders.push(...more);
  }
}
