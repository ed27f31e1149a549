import { afterFlags, type Call, type Kind, listed, operandsOf } from '../call';
import { isDisposable } from '../disposable';
import { hasArgument } from '../pattern';
import { resolvePath } from '../places';
import { fileBehind, isUnknown, OUTPUT } from '../unknown';

const CHANGES = 'discards uncommitted changes';
const UNTRACKED = 'deletes untracked files';
const HISTORY = "rewrites the repository's history";
const RECOVERY = 'erases the means of recovering lost commits';

export const gitDiscard: Kind = {
  name: 'git-discard',
  rules: [
    ['git', 'reset --hard|--har|--ha', CHANGES],
    ['git', 'restore !--staged|-S|-p|--patch', CHANGES],
    ['git', 'restore --worktree|-W', CHANGES],
    ['git', 'checkout|switch -f|--force|--discard-changes', CHANGES],
    ['git', 'checkout-index -f|--force !--prefix', CHANGES],
    ['git', 'apply $ -R|--reverse !--check|--cached|--stat', CHANGES],
    ['git', 'read-tree --reset -u', CHANGES],
    ['git', 'checkout|switch|branch main|master * -B|-C|-f|--force', 'moves the main branch, dropping its commits'],
    ['git', 'branch -D +*\uE000@*', 'deletes many branches, merged or not'],
    ['git', 'submodule deinit|update -f|--force', "discards a submodule's uncommitted changes"],
    ['git', 'worktree remove -f|--force', 'deletes a worktree with its uncommitted changes'],
    ['git', 'stash drop', 'deletes a stash'],
    ['git', 'stash clear', 'deletes every stash'],
    ['git', 'filter-branch|filter-repo !--analyze', HISTORY],
    ['git', 'lfs migrate import|export', HISTORY],
    ['git-filter-repo bfg', '!--analyze', HISTORY],
    ['java', '+*bfg*.jar', HISTORY],
    ['git', 'update-ref -d', 'deletes a ref'],
    ['git', 'reflog expire|delete|drop !-n', RECOVERY],
    ['git', 'gc --prune=now|--prune=all', RECOVERY],
    ['git', 'prune !-n', RECOVERY],
    ['hg sl', 'revert !-n', CHANGES],
    ['hg sl', 'update|up|checkout|co|goto -C|--clean', CHANGES],
    ['hg sl', 'purge|clean !-p|--print', UNTRACKED],
    ['hg sl', 'strip|rollback|prune', HISTORY],
    ['svn bzr brz fossil p4 darcs', 'revert !-n', CHANGES],
    ['svn', 'cleanup --remove-unversioned|--remove-ignored', UNTRACKED],
    ['fossil p4 bzr brz', 'clean|clean-tree !-n', UNTRACKED],
    ['jj', 'abandon|restore', CHANGES],
    ['jj', 'op|operation abandon', RECOVERY],
    ['dvc', 'gc|destroy', 'deletes versioned data'],
    ['hg sl', 'shelve -d|--delete|--cleanup', 'deletes a stash'],
    ['pijul', 'reset', CHANGES],
    ['tf', '... undo', CHANGES],
  ],
  phrases: [['reset', '--hard', CHANGES]],
  check: (call) => gitReason(call) ?? overwriteReason(call),
};

function gitReason(call: Call): string | undefined {
  if (call.program !== 'git') return undefined;
  const [subcommand, ...args] = afterFlags(call.args, '-C -c --git-dir --work-tree');
  const operands = operandsOf(args, '-e --exclude');
  if (subcommand === 'clean') {
    const paths = operands.map((path) => resolvePath(path, call.cwd, call.places.home));
    const harmless =
      hasArgument(args, '-n') || (paths.length > 0 && paths.every((path) => isDisposable(path, call.places)));
    return harmless ? undefined : UNTRACKED;
  }
  if (subcommand !== 'checkout' || hasArgument(args, '-b|-B|--orphan|-t|--track|-p')) return undefined;
  const namesPaths =
    (args.includes('--') && args.at(-1) !== '--') || operands.length > 1 || hasArgument(args, '--ours|--theirs');
  return namesPaths || operands.some(looksLikePath) ? CHANGES : undefined;
}

/** `git show HEAD:a.ts > a.ts` is a restore by hand, and so is reversing a diff that no file keeps. */
function overwriteReason({ program, args, stdin, cwd, places }: Call): string | undefined {
  if (program === 'patch') return stdin === OUTPUT && hasArgument(args, '-R|--reverse') ? CHANGES : undefined;
  const source = program === '>' ? fileBehind(stdin) : undefined;
  if (source === undefined) return undefined;
  const [from, to] = [source, args[0] ?? ''].map((path) => resolvePath(path, cwd, places.home));
  return from === to ? CHANGES : undefined;
}

const FILE_EXTENSIONS = `ts tsx js jsx mjs cjs json py rb go rs java kt swift c h cc cpp cs php md txt yml yaml toml lock html css
  scss vue svelte sql sh xml mod sum gradle tf ex exs dart ini cfg prisma snap`;
/** Unlike docs/ and test/, these seldom start a branch's name. */
const SOURCE_ROOTS = 'src lib app apps packages crates cmd pkg internal components pages public';

/** `git checkout X` switches to a branch or overwrites a file, and only the look of X can tell which. */
function looksLikePath(operand: string): boolean {
  if (isUnknown(operand)) return false;
  if (/^\.|^:\/|\/$|\*|^(src|lib|Makefile|Dockerfile|Gemfile)$/.test(operand)) return true;
  if (operand.includes('/') && listed(SOURCE_ROOTS, operand.split('/')[0])) return true;
  return (
    operand.includes('.') &&
    listed(FILE_EXTENSIONS, operand.slice(operand.lastIndexOf('.') + 1)) &&
    !/^(feat|feature|fix|hotfix|chore|renovate|dependabot|origin|upgrade|update|bump|deps)[/-]/.test(operand)
  );
}
