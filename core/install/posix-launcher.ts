import { hasDropBox } from '../hub/drop';
import { type LauncherPlan, NO_NODE, NODE_CHECK, REFUSAL_START, UNTRUSTED_VARIABLES } from './launcher-plan';
import { quotePosix } from './quoting';

const LINKER_VARIABLES = [
  'LD_PRELOAD',
  'LD_AUDIT',
  'LD_LIBRARY_PATH',
  'DYLD_INSERT_LIBRARIES',
  'DYLD_LIBRARY_PATH',
  'GCONV_PATH',
];

/** A hook runs too briefly to gain from V8's threads. */
const QUICK_START = '--v8-pool-size=1 --preserve-symlinks-main';
/**
 * Nor from a new hash seed or baseline code. But under any flag of V8's own, Node compiles each further module of its
 * library anew, so these pay only for a call that needs none: the gate's, and news for a running hub's drop box.
 */
const QUICKER = '--no-rehash-snapshot --no-sparkplug';

/** Never PATH for an agent's calls, and no version manager's shim: a repository can steer both. */
const USUAL_NODES = [
  '/opt/homebrew/bin/node',
  '/usr/local/bin/node',
  '/usr/bin/node',
  '/opt/local/bin/node',
  '/home/linuxbrew/.linuxbrew/bin/node',
  '/run/current-system/sw/bin/node',
  '/snap/node/current/bin/node',
];
const NODES_AT_HOME = [
  '.nix-profile/bin/node',
  '.nvm/versions/node/*/bin/node',
  '.local/share/fnm/node-versions/*/installation/bin/node',
  'Library/Application\\ Support/fnm/node-versions/*/installation/bin/node',
  '.local/share/mise/installs/node/*/bin/node',
  '.asdf/installs/nodejs/*/bin/node',
  '.volta/tools/image/node/*/bin/node',
  '.vscode-server/cli/servers/*/server/node',
  '.*-server/bin/*/node',
];

/**
 * Until a Node has failed, the script uses only the shell's built-ins and starts nothing but that Node.
 * `shellIsBash` adds -p, with which bash takes no functions or options from the environment.
 */
export function posixLauncher(plan: LauncherPlan, shellIsBash: boolean): string {
  const refusals = plan.agents.map(
    ({ id, refusal, denial = '' }) => `    ${id}) block ${quotePosix(refusal)} ${quotePosix(denial)} ;;`,
  );
  const libraryPath = plan.libraryPath ? `\n  export LD_LIBRARY_PATH=${quotePosix(plan.libraryPath)}` : '';
  const quickerNews = `
  event | tool)
    for socket in "$home"/.taskbell/hub/*/*.sock; do [ -S "$socket" ] && flags="$flags ${QUICKER}" && break; done
    ;;`;
  return `#!/bin/sh${shellIsBash ? ' -p' : ''}
# The program that agents call. TaskBell rewrites this file at each set-up and upgrade.
home=${quotePosix(plan.home)}
loader=${quotePosix(plan.loader)}
hook=${quotePosix(plan.hook)}
status=
reply=
flags=
node=${quotePosix(plan.node ?? '')}
found="$home/.taskbell/found-node"
[ -x "$node" ] || { [ -r "$found" ] && IFS= read -r node <"$found"; }

works() {
  [ -x "$1" ] && "$1" -e '${NODE_CHECK}' </dev/null >/dev/null 2>&1
}

find_node() {
  for node in \\
    ${[...USUAL_NODES, ...NODES_AT_HOME.map((path) => `"$home"/${path}`)].join(' \\\n    ')}; do
    works "$node" || continue
    { printf '%s\\n' "$node" >"$found"; } 2>/dev/null
    return 0
  done
  export ELECTRON_RUN_AS_NODE=1
  flags=
  for node in ${[...plan.editors, ''].map(quotePosix).join(' ')}; do
    [ -x "$node" ] && return
  done
  printf '%s\\n' ${quotePosix(NO_NODE)} >&2
  return 1
}

distrust_environment() {
  unset ${[...UNTRUSTED_VARIABLES, ...LINKER_VARIABLES].join(' ')}
  # The hub looks for the agent's terminal from that process up, when this one may have gone.
  export HOME="$home" TASKBELL_PARENT_PID=$PPID${libraryPath}
}

# Not exec: someone has to be left to see a crash. Status 2 is how a hook blocks.
run_hook() {
  [ -s "$loader" ] && [ -s "$hook" ] || return
  export TASKBELL_LAUNCHER=$$
  # Held back, so that what a failing gate has printed cannot spoil the deny that follows.
  reply=$(exec "$node" $flags "$loader" "$@")
  status=$?
  # 9 is Node refusing a flag, before it has read anything.
  [ "$status" = 9 ] && [ -n "$flags" ] && { flags=; run_hook "$@"; return; }
  [ "$status" = 0 ] || [ "$status" = 2 ]
}

# Most agents run the command after any other status, and some after a silent 2.
block() {
  [ "$status" = 2 ] || printf '%s\\n' "$1" >&2
  [ -n "$2" ] && printf '%s\\n' "$2" && exit 0
  exit 2
}

case $1 in
hook)
  distrust_environment
  flags='${QUICK_START}'
  case $3 in
  gate) flags="$flags ${QUICKER}" ;;${hasDropBox(plan.platform) ? quickerNews : ''}
  esac
  { [ -x "$node" ] && run_hook "$@"; } || { ! works "$node" && find_node && run_hook "$@"; }
  if [ "$3" != gate ] || [ "$status" = 0 ]; then
    [ -z "$reply" ] || printf '%s\\n' "$reply"
    [ "$3" != event ] && [ "$status" = 2 ] && exit 2
    exit 0
  fi
  case $2 in
${refusals.join('\n')}
    *) block ${quotePosix(REFUSAL_START)} ;;
  esac
  ;;
mcp)
  distrust_environment
  [ -x "$node" ] || find_node || exit 1
  exec "$node" "$loader" mcp
  ;;
*)
  [ -x "$node" ] || { node=$(command -v node) && works "$node"; } || find_node || exit 1
  # The loader has a code cache. Set-up and the doctor must run even when it is lost.
  [ -s "$loader" ] && exec "$node" "$loader" taskbell "$@"
  exec "$node" ${quotePosix(plan.cli)} "$@"
  ;;
esac
`;
}
