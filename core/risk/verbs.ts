// Most CLIs for hosted services read `tool [noun…] verb`, so a verb says what a tool does even if no table knows it.
import { type Call, isFlag, listed } from './call';
import { isUnknown } from './unknown';

/** Programs whose operands are files, names or text, or whose dangerous subcommands all have rows of their own. */
const NO_VERBS = `echo printf cat ls ll cd pushd mkdir rmdir rm cp mv ln touch chmod chown stat file du df tree find fd fdfind locate
  grep egrep fgrep rg ag ack sed awk jq yq head tail less more wc sort uniq cut tr diff cmp tee tar zip unzip gzip bat eza exa
  which whereis type man info tldr help whatis apropos test [ true false : sleep read export local declare unset alias set
  basename dirname realpath readlink open xdg-open code vi vim nvim nano emacs say notify-send logger espeak spd-say figlet cowsay
  ps pgrep pkill kill killall id groups getent su sudo doas env time timeout nice nohup watch xargs parallel command exec eval
  source . trap ssh scp rsync ping dig nslookup host curl wget http https xh > >> < history hash complete strings
  sh bash zsh dash fish pwsh powershell cmd python py node ruby perl php java deno go gofmt cargo rustc rustup gcc clang cc
  swift dotnet dart flutter npm npx pnpm pnpx yarn bun bunx corepack pip pipx uv uvx poetry pipenv pdm hatch conda mamba
  micromamba gem bundle composer brew port apt apt-get apt-cache dnf yum pacman apk snap flatpak choco winget scoop nix
  nvm fnm volta asdf mise pyenv rbenv sdk make gmake cmake ctest ninja just task rake gradle gradlew mvn mvnw mix turbo nx bazel
  pytest jest vitest mocha ava playwright cypress rspec phpunit tox nox unittest eslint prettier biome ruff black mypy tsc tsx
  ts-node shellcheck hadolint yamllint yalc rails prisma artisan manage.py ng nest git hg sl svn jj gh glab hub tea docker podman nerdctl
  finch docker-compose kubectl oc k helm kustomize stern kubectx kubens k9s terraform tofu terragrunt systemctl journalctl service
  tmux screen pm2 redis-cli psql mysql sqlite3 mongosh defaults reg xattr taskbell taskbell.cjs ollama adb simctl xcrun
  mosquitto_pub nats rabbitmqadmin pre-commit husky direnv ansible-doc ansible-lint ansible-galaxy act rimraf del-cli
  tokei scc dust ncdu gdu lsd ugrep fzf glow cheat navi tealdeer codespell typos vale cspell semgrep bandit trivy grype syft tfsec
  kics gitleaks trufflehog sd delta difft meld subl zed cursor idea hx micro z zoxide gum toilet banner llm pandoc 7z xz zstd
  virtualenv cookiecutter copier degit hygen plop yo amixer pactl howdoi xdotool ydotool wtype stack cabal k6 artillery locust behave cucumber`;

/** A program with one of these in its name takes folders, such as deploy/. */
const CODE_CHECKERS = [
  'lint',
  'fmt',
  'format',
  'check',
  'test',
  'cover',
  'flake',
  'sort',
  'cloc',
  'pyright',
  'conform',
  'valid',
];

const READING =
  'get list ls describe show tail inspect info help history read find wait watch whoami explain report scan';
/** These mean a look too, unless they turn out to be nouns, as in `logs delete`. */
const USUALLY_READING = `status logs log view search query check validate lint test plan preview diff doctor login init generate docs
  build dev local completion verify analyze audit template scaffold`;
/** What is deleted or set below these nouns is on this machine. */
const LOCAL_NOUNS =
  'cache config configure configurations context profile alias plugin plugins extension components bicep version upgrade migration telemetry auth account';

/** What follows these verbs is a name or free text, whatever it looks like. */
const TAKES_NAMES = 'add new create start open install invoke exec call send say use switch set edit rename';

/** The ways to point a tool at a live environment, as the objects of a phrase. */
export const PRODUCTION = `prod production --prod --production --env=prod* --environment=prod* --stage=prod* --target=prod*
  --context=prod* --stack=prod* --cluster=prod*`;

/** These take no value, so the word after one is a subcommand. */
const SWITCHES =
  '-y --yes --force -q --quiet --debug --verbose --json --no-color --non-interactive --no-input --insecure';
/** A dotted word is a file's name, unless it ends in one of these. */
const DOTTED_VERBS = 'destroy delete remove rm drop purge deploy publish reset';

const MAX_SUBCOMMANDS = 5;

const known = new WeakMap<Call, string[]>();

/** The words of a call's subcommands: `apps:destroy` gives `apps` and `destroy`. None if it only looks. */
export function leadingVerbs(call: Call): string[] {
  const { program } = call;
  const words = subcommandWords(call).length === 0 ? [] : subcommandsOf(call.args).map((word) => word.toLowerCase());
  if (listed(LOCAL_NOUNS, words[0])) return [];
  const end = words.findIndex((word) => listed(TAKES_NAMES, word) || isRemoval(word));
  const verbs = end < 0 ? words : words.slice(0, end + 1);
  if (verbs.some((word) => listed(READING, word) || listed('get list describe', word.split('-')[0]))) return [];
  const removes = (verbs.length > 2 || program === 'aws') && verbs.some(isRemoval);
  return removes || !verbs.some((word) => listed(USUALLY_READING, word)) ? verbs : [];
}

/** Every word in a call's subcommands: `ecs DeleteInstance` gives `ecs`, `delete` and `instance`. */
export function subcommandWords(call: Call): string[] {
  const words = known.get(call) ?? (mayHaveVerbs(call.program) ? subcommandsOf(call.args).flatMap(wordsIn) : []);
  known.set(call, words);
  return words;
}

/** The words of a name, however they are joined. */
export function wordsIn(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
}

/** Whether a word makes a neighbouring verb a mere name, or something to look at. */
export function isAside(word: string): boolean {
  return listed(`${READING} ${USUALLY_READING} ${TAKES_NAMES} make cache plugin`, word);
}

/** False for programs whose operands are known to be files, names or text. */
export function mayHaveVerbs(program: string): boolean {
  return !(
    listed(NO_VERBS, program) ||
    listed('write get test select new out format', program.split('-')[0]) ||
    CODE_CHECKERS.some((part) => program.includes(part)) ||
    isUnknown(program)
  );
}

function isRemoval(word: string): boolean {
  return listed('delete destroy remove', word.split('-')[0]);
}

function subcommandsOf(args: string[]): string[] {
  const words: string[] = [];
  for (const [at, arg] of args.slice(0, 16).entries()) {
    const previous = args[at - 1] ?? '';
    const isValue = isFlag(previous) && !previous.includes('=') && !listed(SWITCHES, previous);
    if (isFlag(arg) || isValue) continue;
    const [name = '', ending, ...more] = arg.split('.', 3);
    const isFile = ending !== undefined && (more.length > 0 || !listed(DOTTED_VERBS, ending));
    if (words.length >= MAX_SUBCOMMANDS || isFile || !/^[a-z][a-z\d:_-]{0,60}$/i.test(name)) break;
    words.push(...arg.replace('.', ':').split(':'));
  }
  return words;
}
