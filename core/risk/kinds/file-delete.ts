import { type Call, type Kind, listed, operandsOf } from '../call';
import { isDisposable } from '../disposable';
import { type Access, accessesOf } from '../file-access';
import { hasArgument } from '../pattern';
import { isGlob, isPersonal, isWithin, nameOf, resolvePath, shownPath } from '../places';
import { isSecretFile } from '../secret-files';
import { isUnknown, variablesIn } from '../unknown';

export const fileDelete: Kind = {
  name: 'file-delete',
  rules: [
    ['trash-empty clear-recyclebin', '', 'empties the trash for good'],
    ['gio', 'trash --empty', 'empties the trash for good'],
    ['tmutil', 'delete|deletelocalsnapshots|thinlocalsnapshots', 'deletes backups'],
    ['restic borg kopia duplicity', '... forget|prune|delete|remove-* !-n', 'deletes backups'],
    ['vssadmin wbadmin', 'delete', 'deletes backups'],
    ['hdfs hadoop', 'dfs|fs +-rm|-rmr|-expunge', 'deletes files on a cluster'],
    ['tar', '--remove-files', 'deletes the files that it archives'],
    ['zip', '-m|--move', 'deletes the files that it archives'],
    ['7z 7za 7zz', '-sdel', 'deletes the files that it archives'],
    ['forfiles', '+*del*|*rd*|*rmdir*', 'deletes many files'],
    ['fdupes jdupes', '-d|--delete', 'deletes many files'],
    ['rdfind', '-deleteduplicates !-dryrun', 'deletes many files'],
    ['rmlint.sh', '!-n', 'deletes many files'],
  ],
  phrases: [['prune forget expire', 'backup snapshot --keep-*', 'deletes backups']],
  check: (call) => mirrorReason(call) ?? deletionReason(call),
};

/** Naming this many files is a bulk delete too. */
const MANY_FILES = 6;

function deletionReason(call: Call): string | undefined {
  const { places, program } = call;
  const shreds = listed('shred srm wipe sdelete', program);
  const discards = program === 'truncate' || (program === 'mv' && call.args.at(-1) === '/dev/null');
  const targets = accessesOf(call).filter(
    ({ mode, path }) => (mode === 'delete' || discards) && !isDisposable(path, places),
  );
  const lost = shreds || targets.length >= MANY_FILES ? targets : targets.filter((target) => isLoss(target, call));
  // The worst target leads the reason.
  const first = lost.find(({ path }) => isWithin(places.project, path)) ?? lost[0];
  if (!first) return undefined;
  const shown = shownPath(first.path, places);
  const more = lost.length > 1 ? `, and ${lost.length - 1} more` : '';
  if (shreds) return `shreds ${shown}${more}`;
  if (program === 'truncate') return `empties ${shown}${more}`;
  if (isUnknown(first.path))
    return `deletes ${shown === '…' ? 'files whose paths are' : `${shown}, whose path is`} not known until it runs${more}`;
  if (isGlob(first.path)) return `deletes everything that matches ${shown}${more}`;
  return first.deep ? `deletes ${shown.replace(/\/$/, '')}/ and everything in it${more}` : `deletes ${shown}${more}`;
}

function isLoss({ path, deep }: Access, { places }: Call): boolean {
  const name = nameOf(path).slice(-100);
  if (isGlob(path)) return true;
  if (isUnknown(path))
    return (
      deep ||
      (name.endsWith('\uE001') && !variablesIn(name).some((variable) => /te?mp|pid|lock|log|sock|out/i.test(variable)))
    );
  const isVital =
    isSecretFile(path, places.home, false) ||
    path.includes('/.git/') ||
    (/\.(sqlite3?|db|tfstate|dump)$/.test(name) && !/test|te?mp|cache/.test(name));
  // `rm -rf notes.txt` removes one file, whatever its flags say.
  const isFile =
    /.\.([cm]?[jt]sx?|json|txt|md|html|css|py|ya?ml|xml|csv|zip|gz|png|svg)$/.test(name) && isPersonal(path, places);
  return isVital || (deep && !isFile);
}

/** A mirror deletes whatever its source lacks. */
function mirrorReason(call: Call): string | undefined {
  const { program, args, places } = call;
  const mirrors =
    program === 'rsync'
      ? hasArgument(args, '--del*|--remove-source-files') && !hasArgument(args, '-n|--list-only')
      : program === 'robocopy' && hasArgument(args, '/mir|/purge') && !hasArgument(args, '/l');
  if (!mirrors) return undefined;
  const target = (program === 'rsync' ? operandsOf(args, '--exclude --include -e').at(-1) : args[1]) ?? '.';
  if (/^[^/\\]{2,}:/.test(target)) return 'deletes files on another machine to mirror a folder';
  const path = resolvePath(target, call.cwd, places.home);
  return isDisposable(path, places) ? undefined : `deletes files in ${shownPath(path, places)} to mirror a folder`;
}
