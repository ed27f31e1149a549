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
  mosquitto_pub nats rabbitmqadmin pre-commit husky direnv ansible-doc ansible-lint ansible-galaxy act rimraf del-cli`;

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

const READING = 'get list ls describe show tail inspect info help history read find wait watch whoami explain';
/** These mean a look too, unless they turn out to be nouns, as in `logs delete`. */
const USUALLY_READING = `status logs log view search query check validate lint test plan preview diff doctor login init generate docs
  build dev local completion`;
/** What is deleted or set below these nouns is on this machine. */
const LOCAL_NOUNS =
  'cache config configure configurations context profile alias plugin plugins extension components bicep version upgrade migration telemetry auth account';

/** What follows these verbs is a name or free text, whatever it looks like. */
const TAKES_NAMES = 'add new create start open install invoke exec call send say use switch set edit rename';

const MAX_SUBCOMMANDS = 5;

/** The words of a call's subcommands: `apps:destroy` gives `apps` and `destroy`. None if it only looks. */
export function leadingVerbs({ program, args }: Call): string[] {
  if (!mayHaveVerbs(program)) return [];
  const words = subcommandsOf(args);
  if (listed(LOCAL_NOUNS, words[0])) return [];
  const end = words.findIndex((word) => listed(TAKES_NAMES, word) || isRemoval(word));
  const verbs = end < 0 ? words : words.slice(0, end + 1);
  if (verbs.some((word) => listed(READING, word) || listed('get list describe', word.split('-')[0]))) return [];
  const removes = (verbs.length > 2 || program === 'aws') && verbs.some(isRemoval);
  return removes || !verbs.some((word) => listed(USUALLY_READING, word)) ? verbs : [];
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
    const isValue =
      isFlag(previous) && !previous.includes('=') && !listed('-y --yes --force -q --quiet --debug', previous);
    if (isFlag(arg) || isValue) continue;
    if (words.length >= MAX_SUBCOMMANDS || !/^[a-z][a-z\d:_-]{0,60}$/i.test(arg)) break;
    words.push(...arg.toLowerCase().split(':'));
  }
  return words;
}
