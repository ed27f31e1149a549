import { type Call, isFlag, type Kind, listed, type Places } from '../call';
import { type Access, accessesOf } from '../file-access';
import { matchesGlob } from '../pattern';
import { resolvePath, shownPath } from '../places';
import { subcommandWords } from '../verbs';

const TASKBELL = 'taskbell taskbell.cjs taskbell.js taskbell.ps1';
/** The two files are listed for searches by name, such as `find ~ -name rules`. */
const OWN_PATHS = ['.taskbell', '.config/taskbell', '.config/taskbell/config', '.config/taskbell/rules'];
const REMOVES = 'removes or stops TaskBell';

export const guardConfig: Kind = {
  name: 'guard-config',
  rules: [
    [TASKBELL, 'setup', "changes TaskBell's set-up"],
    [TASKBELL, 'uninstall', REMOVES],
    [TASKBELL, 'pair', 'shows the private topic that answers approvals'],
    [TASKBELL, 'inbox !--json', "could answer TaskBell's requests in your place"],
    [TASKBELL, 'inbox|grants', "shows other agents' commands, secrets included"],
    ['npm pnpm yarn bun', 'uninstall|remove|rm|un|unlink|global +taskbell', REMOVES],
    ['pkill killall taskkill stop-process', '+*taskbell*', REMOVES],
  ],
  check: (call) => agentCommandReason(call) ?? accessReason(call),
};

/** These take paths only as text, or look no further than a file's name and size. */
const NEVER_OPEN = `echo printf write-output write-host ls test [ test-path stat du cd pushd set-location which type command dirname basename
  realpath readlink export local declare find fd tree get-childitem get-item join-path git gh glab taskbell taskbell.cjs`;

function agentCommandReason({ program, args }: Call): string | undefined {
  if (listed(`${NEVER_OPEN} grep rg jq sed`, program)) return undefined;
  const line = args.slice(0, 12).join(' ').slice(0, 500).toLowerCase();
  if (!line.includes('hooks') && !line.includes('taskbell')) return undefined;
  if (/(--(uninstall|disable)-extension[ =]|\bmcp (remove|rm|disable) (\S+ ){0,2})\S*taskbell/i.test(line))
    return REMOVES;
  return /^hooks (disable|remove|uninstall)|^config set .*hooks|disableAllHooks"? ?[: ] ?true|features\.\w*hooks=false/i.test(
    line,
  )
    ? "switches off an agent's hooks"
    : undefined;
}

function accessReason(call: Call): string | undefined {
  const { program, args, cwd, places } = call;
  const known = accessesOf(call);
  // Whatever an unfamiliar program does with one of TaskBell's files, it has to open it.
  const named =
    known.length > 0 || listed(`${NEVER_OPEN} grep rg`, program)
      ? []
      : args.filter((arg) => !isFlag(arg) || arg.includes('='));
  const opened = named
    .filter((arg) => (cwd + arg).toLowerCase().includes('taskbell'))
    .map((arg) => arg.replace(/^(-[\w-]+=|file:\/\/)/, ''))
    .filter((arg) => !arg.replace(places.home, '~').includes(' '))
    .filter(
      (arg) => !/(^|[\\/])taskbell(\.cjs|\.cmd)?$/.test(arg) || /\.config[\\/]taskbell$/.test(arg) || program === '<',
    )
    .map((arg): Access => ({ mode: 'print', path: resolvePath(arg, cwd, places.home), deep: false }));
  for (const access of [...known, ...opened, ...editedBy(call)]) {
    const reason = guardedAccessReason(access, places);
    if (reason) return reason;
  }
  return undefined;
}

/** An unfamiliar program with a verb for editing is taken to edit the settings files that it names. */
function editedBy(call: Call): Access[] {
  if (!subcommandWords(call).some((word) => listed('put set edit patch write update delete del remove rm unset', word)))
    return [];
  return call.args
    .filter((arg) => /\.(jsonc?|toml|ya?ml)$/.test(arg))
    .map((arg) => ({ mode: 'write', path: resolvePath(arg, call.cwd, call.places.home), deep: false }));
}

export function guardedAccessReason({ mode, path, deep }: Access, places: Places): string | undefined {
  const changes = listed('write alter delete', mode);
  const segments = segmentsOf(path);
  const home = segmentsOf(places.home);
  // Taking the whole home folder is another kind's business, and has a better reason there.
  const reachesDown = deep && segments.length > home.length;
  const isOwn = OWN_PATHS.some((own) => overlaps(segments, [...home, ...own.split('/')], reachesDown));
  if (isOwn) return changes ? "changes TaskBell's own files" : "reads TaskBell's private files";
  if (!changes) return undefined;
  const isHookSetting = places.hookSettings.some((setting) => {
    if (/^([/~]|\w:)/.test(setting))
      return overlaps(segments, segmentsOf(resolvePath(setting, '/', places.home)), reachesDown);
    const guarded = segmentsOf(setting);
    return segments.some(
      (segment, at) => fits(segment, guarded[0] ?? '') && overlaps(segments.slice(at, at + 8), guarded, deep),
    );
  });
  if (!isHookSetting) return undefined;
  return mode === 'delete' && deep
    ? `deletes ${shownPath(path, places)}, which can hold an agent's hook settings`
    : "changes an agent's hook settings";
}

function segmentsOf(path: string): string[] {
  return path
    .toLowerCase()
    .split(/[\\/]/)
    .filter((segment) => segment !== '');
}

/** Whether the path is the guarded one or inside it; with `orAbove`, also whether it contains it. */
function overlaps(path: string[], guarded: string[], orAbove: boolean): boolean {
  const searchesFrom = path.indexOf('**');
  if (searchesFrom > 0 && searchesFrom < guarded.length && path.length === searchesFrom + 2) {
    return overlaps(path.slice(0, searchesFrom), guarded, true) && fits(path.at(-1) ?? '', guarded.at(-1) ?? '');
  }
  return (
    (orAbove || path.length >= guarded.length) &&
    guarded.every((name, at) => at >= path.length || fits(path[at] ?? '', name))
  );
}

/** As in a shell, a wildcard does not match a leading dot. */
function fits(segment: string, name: string): boolean {
  return (
    segment === name ||
    (segment.startsWith('.') === name.startsWith('.') && matchesGlob(segment.replaceAll('?', '*'), name))
  );
}
