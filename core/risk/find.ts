import { type Call, type Launch, listed, operandsOf, valuesOf } from './call';

const MAX_PATTERNS = 64;

/** Glob patterns that cover what `find` or `fd` would list. */
export function foundPaths({ program, args }: Call): string[] {
  const own = args.slice(0, indexOfAction(args));
  const { roots, names } = program.startsWith('fd') ? fdSearch(own) : findSearch(own);
  if (roots.length * names.length > MAX_PATTERNS) return ['/**/*'];
  return (roots.length > 0 ? roots : ['.']).flatMap((root) => names.map((name) => `${root}/**/${name}`));
}

export function findLaunches(call: Call): Launch[] {
  const { args } = call;
  const found = foundPaths(call);
  // An empty file or folder holds nothing to lose.
  const onlyEmpty = args.some((arg, at) => arg === '-empty' && !listed('! -not', args[at - 1])) && !args.includes('-o');
  if (onlyEmpty && args.includes('-delete')) return [];
  const launches: Launch[] = args.includes('-delete') ? [{ type: 'words', words: ['rm', '-r', '--', ...found] }] : [];
  const commands: string[][] = [];
  let open: string[] | undefined;
  for (const arg of args) {
    if (arg === ';' || arg === '+') open = undefined;
    else if (open) open.push(arg);
    else if (isAction(arg)) {
      open = [];
      commands.push(open);
    }
  }
  for (const command of commands) {
    const words = call.program.startsWith('fd') && !command.includes('{}') ? [...command, '{}'] : command;
    for (const path of found)
      launches.push({ type: 'words', words: words.map((word) => word.split('{}', 16).join(path)) });
  }
  return launches;
}

function isAction(arg: string): boolean {
  return listed('-exec -execdir -ok -okdir -x -X --exec --exec-batch', arg);
}

function indexOfAction(args: string[]): number {
  const at = args.findIndex(isAction);
  return at < 0 ? args.length : at;
}

interface Search {
  roots: string[];
  names: string[];
}

function findSearch(all: string[]): Search {
  const args = all.filter((arg) => !listed('-L -H -P -E', arg));
  const firstTest = args.findIndex((arg) => /^[-(!]/.test(arg));
  // What comes before `-prune -o` is left out of the search.
  const pruned = args.findLastIndex((arg, at) => arg === '-o' && args[at - 1] === '-prune');
  const branches: string[][] = [[]];
  for (const [at, arg] of args.entries()) {
    if (at <= pruned) continue;
    if (listed('-o -or', arg)) branches.push([]);
    const negated = listed('! -not', args[at - 1]) || (args[at - 1] === '(' && listed('! -not', args[at - 2]));
    if (listed('-name -iname -path -ipath', arg) && !negated) branches.at(-1)?.push(args[at + 1] ?? '*');
  }
  return {
    roots: firstTest < 0 ? args : args.slice(0, firstTest),
    names: branches.map((names) => names.slice(0, 4).join('/') || '*'),
  };
}

function fdSearch(args: string[]): Search {
  const [pattern = '', ...roots] = operandsOf(
    args,
    '-e --extension -t --type -d --max-depth -E --exclude --changed-before',
  );
  const extensions = valuesOf(args, '-e --extension').map((extension) => `*.${extension}`);
  const name = pattern.replace(/[\^$\\]/g, '');
  return { roots, names: extensions.length > 0 ? extensions : [name.length > 1 ? name : '*'] };
}
