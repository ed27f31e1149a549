// Most CLIs for hosted services read `tool [noun…] verb`, so a verb says what a tool does even if no table knows it.
import { type Call, isFlag, listed } from './call';
import { isUnknown } from './unknown';

/** Programs whose operands are files, names or text, or whose dangerous subcommands all have rows of their own. */
const NO_VERBS = `echo printf cat ls ll cd pushd mkdir rmdir rm cp mv ln touch chmod chown stat file du df tree find fd fdfind locate
  grep egrep fgrep rg ag ack sed awk jq yq head tail less more wc sort uniq cut tr diff cmp tee tar zip unzip gzip bat eza exa
  which whereis type man info tldr help whatis apropos test [ true false : sleep read export local declare unset alias set
  basename dirname realpath readlink open xdg-open code vi vim nvim nano emacs say notify-send logger figlet cowsay
  ps pgrep pkill kill killall id groups getent su sudo doas env time timeout nice nohup watch xargs parallel command exec eval
  source . trap ssh scp rsync ping dig nslookup host curl wget http https xh > >> < history hash complete strings
  sh bash zsh dash fish pwsh powershell cmd python py node ruby perl php java deno go gofmt cargo rustc rustup gcc clang cc
  swift dotnet dart flutter npm npx pnpm pnpx yarn bun bunx corepack pip pipx uv uvx poetry pipenv pdm hatch conda mamba
  micromamba gem bundle composer brew port apt apt-get apt-cache dnf yum pacman apk snap flatpak choco winget scoop nix
  nvm fnm volta asdf mise pyenv rbenv sdk make gmake cmake ctest ninja just task rake gradle gradlew mvn mvnw mix turbo nx bazel
  pytest jest vitest mocha ava playwright cypress rspec phpunit tox nox unittest eslint prettier biome ruff black mypy tsc tsx
  ts-node shellcheck hadolint yamllint rails prisma artisan manage.py ng nest git hg sl svn jj gh glab hub tea docker podman nerdctl
  finch docker-compose kubectl oc k helm kustomize stern kubectx kubens k9s terraform tofu terragrunt systemctl journalctl service
  tmux screen pm2 redis-cli psql mysql sqlite3 mongosh defaults reg xattr taskbell taskbell.cjs ollama adb simctl xcrun
  mosquitto_pub nats rabbitmqadmin pre-commit husky direnv ansible-doc ansible-lint ansible-galaxy act rimraf del-cli`;

const LOOKING = `get list ls describe show status logs log tail view inspect info help history read search query find check validate
  lint test plan preview diff wait watch doctor whoami login init generate docs explain build dev local completion`;
/** What is deleted or set below these nouns is on this machine. */
const LOCAL_NOUNS =
  'cache config configure configurations context profile alias plugin plugins extension components bicep telemetry auth account';

const MAX_SUBCOMMANDS = 5;

/** The words of a call's subcommands: `apps:destroy` gives `apps` and `destroy`. None if it only looks. */
export function leadingVerbs({ program, args }: Call): string[] {
  if (listed(NO_VERBS, program) || /^(write|get|test|select|new|out|format)-/.test(program) || isUnknown(program))
    return [];
  const verbs: string[] = [];
  for (const [at, arg] of args.slice(0, 16).entries()) {
    const previous = args[at - 1] ?? '';
    if (
      isFlag(arg) ||
      (isFlag(previous) &&
        !previous.includes('=') &&
        (verbs.length > 0 || !listed('-y --yes --force -q --quiet --debug', previous)))
    )
      continue;
    if (verbs.length >= MAX_SUBCOMMANDS || !/^[a-z][a-z\d:_-]{0,60}$/i.test(arg)) break;
    for (const word of arg.toLowerCase().split(':')) {
      const first = word.split(/[-_]/)[0];
      if (listed(LOOKING, word) || listed('get list describe', first))
        return verbs.at(-1)?.match(/delete|destroy|remove/) ? verbs : [];
      if (verbs.length === 0 && listed(LOCAL_NOUNS, word)) return [];
      verbs.push(word);
    }
  }
  return verbs;
}
