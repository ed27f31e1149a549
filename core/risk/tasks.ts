// A task's body is in a file that the gate does not read, so its name is all there is to judge.
import { afterFlags, type Call, type Launch, listed, operandsOf, valuesOf } from './call';
import { hasArgument } from './pattern';
import { nameOf } from './places';
import { mayHaveVerbs, wordsIn } from './verbs';

const PACKAGE_MANAGERS = 'npm pnpm yarn bun';
const PACKAGE_FLAGS = '-w --workspace --filter -F -C --dir --cwd --prefix';
/** Subcommands of pnpm, yarn and bun whose operands are not commands. */
const BUILT_INS =
  'add install i remove rm uninstall up update upgrade link unlink exec dlx x info why list ls init create set config workspace patch test cache store publish';

/** Every operand of these is a task. */
const TASK_RUNNERS =
  'make gmake rake gradle gradlew mvn mvnw ant sbt gulp grunt mage invoke inv fab run-s run-p npm-run-all turbo jake doit nuke invoke-build invoke-psake mill';
/** The first operand of these is a task, after an optional `run`. */
const SINGLE_TASK_RUNNERS =
  'just task mise poe nx moon lerna rush composer mix lein pdm hatch pipenv deno bazel cargo earthly bb melos rye pixi mask maskfile xc makers tusk robo';
const RUNNER_FLAGS =
  '-C -f --file -j -x --exclude-task -pl -P --filter -F -p --project -d --dir --tests -s --scope --justfile';

const TARGET_FLAGS = '-t --target --targets -Target -target -Task';

/** `pnpm prisma …` and `yarn run prisma …` run a package's program as well as a script. */
export function taskLaunches({ program, args, stdin }: Call): Launch[] {
  if (!listed('pnpm yarn', program)) return [];
  const rest = afterFlags(args, PACKAGE_FLAGS);
  const words = rest[0] === 'run' ? rest.slice(1) : rest;
  return words.length === 0 || listed(BUILT_INS, words[0]) ? [] : [{ type: 'words', words, stdin }];
}

/** The words in the name of each task or script that a call runs: `db:reset` gives `db` and `reset`. */
export function taskNames(call: Call): string[][] {
  return tasksOf(call)
    .filter((task) => task.length < 200 && !task.includes('='))
    .map(wordsIn);
}

function tasksOf({ program, path, args }: Call): string[] {
  if (listed(PACKAGE_MANAGERS, program)) {
    const [first, ...rest] = afterFlags(args, PACKAGE_FLAGS);
    return listed('run run-script', first) ? afterFlags(rest, PACKAGE_FLAGS).slice(0, 1) : [];
  }
  if (listed(TASK_RUNNERS, program)) {
    return hasArgument(args, '-n|--just-print|-T|--tasks|help|tasks|--dry') ||
      (program.startsWith('gradle') && args.includes('-m'))
      ? []
      : operandsOf(args, RUNNER_FLAGS);
  }
  if (listed(SINGLE_TASK_RUNNERS, program)) {
    if (hasArgument(args, '-n|--dry|--list|--show|--summary')) return [];
    const [first = '', second = ''] = operandsOf(args, RUNNER_FLAGS);
    if (program === 'cargo' && !listed('xtask make', first)) return [];
    // Elixir's `mix release` only assembles a build.
    if (program === 'mix' && first === 'release') return [];
    return [listed('run run-script task xtask make', first) ? second : first, ...valuesOf(args, TARGET_FLAGS)];
  }
  // `hardhat run scripts/deploy.ts`
  if (args[0] === 'run' && args[1]?.includes('.') && mayHaveVerbs(program)) return [nameOf(args[1])];
  if (!['.', '/', '\\', ':', '-', '_'].some((mark) => path.includes(mark)))
    return listed('deploy publish release', program) ? [program] : [];
  const isScript =
    /\.(sh|bash|zsh|ps1|py|[cm]?[jt]s|rb|php|pl)$/.test(program) || /^(\.|bin|scripts?|tools)[\\/]/.test(path);
  const [name = '', folder = ''] = path.slice(-200).split(/[\\/]/).reverse();
  // A folder such as deploy/ counts only for a script that is named for nothing but its target.
  if (isScript && name.startsWith('build.')) return [name, ...valuesOf(args, TARGET_FLAGS)];
  if (isScript) return [/^(prod|production|staging|live|run|all)\./.test(name) ? `${folder}/${name}` : name];
  return /^(deploy|publish|release|db)([:_-]|$)/.test(program) || program.includes(':') ? [program] : [];
}

const HARMLESS = `test tests spec check lint validate verify dry dryrun plan diff status list show help logs log notes changelog
  local prepare pre gen generate render template info config watch e2e utils helpers`;
/** As the first word, these say that the task only makes something: `build:release`, `assembleRelease`. */
const MAKING = 'build assemble compile bundle install package';

/** Whether a task's name has one of the `words`, and nothing that makes it a rehearsal or a look. */
export function isNamedFor(name: string[], words: string): boolean {
  if (!name.some((word) => listed(words, word))) return false;
  const onlyMakes = listed(MAKING, name[0]) && !name.includes('deploy') && !name.includes('publish');
  return name.includes('and') || !(onlyMakes || name.some((word) => listed(HARMLESS, word)));
}
