// Programs that run another command: wrappers, runners, remote shells and containers.
import { afterFlags, type Call, isFlag, type Launch, linesOf, listed, valuesOf } from './call';
import { findLaunches } from './find';
import { OUTPUT } from './unknown';
import { mayHaveVerbs } from './verbs';

/**
 * The command follows the `lead`: the wrapper's subcommands (`a|b`) and own operands (`_`).
 * `valued` names the flags that take a value.
 */
type Wrapper = readonly [programs: string, lead: string, valued: string];

const CONTAINER_FLAGS = `-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net
  --entrypoint --platform -l --label -m --memory --cpus -h --hostname --add-host --cap-add --cap-drop --device --gpus --pull
  --restart --volumes-from --link --tmpfs --shm-size --security-opt --ulimit --pid --ipc --index -f --file --project-name
  --profile --project-directory -H --host --context -c --log-driver --dns --group-add`;
const PACKAGE_FLAGS = '-p --package -w --workspace --filter -F -C --dir --cwd --prefix --registry';
const PYTHON_FLAGS =
  '--with --from --python -p --project --directory --group --extra --env-file --package --spec -e -n --name -C';

const WRAPPERS: Wrapper[] = [
  ['sudo doas gsudo pkexec run0 sudo-rs', '', '-u -g -h -p -C -D -R -T -U --user --group --chdir'],
  ['env cross-env', '', '-u --unset -C --chdir'],
  [
    'command builtin exec nohup setsid noglob nocorrect unbuffer chronic busybox toybox coreutils winpty torsocks',
    '',
    '-a',
  ],
  ['time gtime nice ionice stdbuf caffeinate arch strace ltrace valgrind', '', '-n -c -o -f -e -t --adjustment'],
  [
    'proxychains proxychains4 xvfb-run dbus-run-session fakeroot firejail unshare nsenter systemd-run',
    '',
    '-f -s -t -u -p',
  ],
  ['timeout gtimeout flock taskset chrt chroot faketime repeat gosu su-exec', '_', '-s -k -w --signal --kill-after'],
  ['dotenv env-cmd with-env retry entr', '', '-e -f -v -c'],
  ['wsl', '', '-d -u --distribution --user --cd'],
  ['npx pnpx bunx corepack', '', PACKAGE_FLAGS],
  ['npm pnpm yarn bun', 'exec|dlx|x', PACKAGE_FLAGS],
  ['yarn', 'workspace _', ''],
  ['uvx', '', PYTHON_FLAGS],
  ['uv poetry pipenv pdm hatch rye pipx pixi conda mamba micromamba devbox', 'run', PYTHON_FLAGS],
  ['uv dotnet', 'tool run', PYTHON_FLAGS],
  ['bundle bundler rbenv pyenv asdf composer cabal stack opam fnm ddev lando spring', 'exec', ''],
  ['spring sail xcrun shx', '', ''],
  ['lerna', 'exec', '--scope'],
  ['direnv aws-vault', 'exec _', ''],
  ['rustup', 'run _', ''],
  [
    'op doppler infisical dotenvx railway heroku taskbell taskbell.cjs',
    'run',
    '--env-file -f -a --app -p -c -e --env --project --config -s --service --title',
  ],
  ['docker podman nerdctl finch docker-compose podman-compose', 'exec|run _', CONTAINER_FLAGS],
  ['docker podman nerdctl finch', 'compose|container exec|run _', CONTAINER_FLAGS],
  ['kubectl oc k', 'exec|rsh _', '-n --namespace -c --container --context --kubeconfig'],
  ['lxc incus multipass', 'exec _', ''],
  ['devcontainer', 'exec', '--workspace-folder'],
];

/** Images that start a tool with the container's arguments. */
const TOOL_IMAGES = /\/(terraform|opentofu|aws(?=-cli)|kubectl|helm|flyway|liquibase|pulumi|rclone)(-cli)?(:|$)/;

/** These run whatever follows `--`, however their own arguments look. */
const AFTER_DASHES = `kubectl oc k mise rtx aws-vault chamber op doppler infisical dotenvx dotenv railway heroku runuser
  taskbell taskbell.cjs envchain distrobox toolbox minikube`;

/** These hand a flag's value to a shell. */
const SCRIPT_FLAGS: [programs: string, flags: string][] = [
  ['su runuser sg script flock npx vagrant', '-c --command --call -qc -qec'],
  ['nix-shell', '--run --command'],
  ['gcloud fly flyctl aws', '--command -C'],
  ['az', '--scripts --command'],
  ['ansible', '-a --args'],
  ['env', '-S --split-string'],
  ['nodemon', '--exec -x'],
  ['git', '--exec'],
  ['repo lftp smbclient', '-c -e'],
];

/** These join their operands into one line for a shell. */
const JOINERS: Wrapper[] = [
  ['ssh autossh mosh plink', '_', '-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -p -P -Q -R -S -W -w -pw'],
  ['pssh parallel-ssh pdsh clush', '', '-h -H -l -p -t -o -e -w -g -x'],
  ['tailscale tsh', 'ssh _', ''],
  ['watch watchexec', '', '-n --interval -e -w'],
  ['adb', 'shell', '-s'],
  ['git', 'submodule foreach', '-C'],
  ['git', 'bisect run', '-C'],
  ['tmux', 'new|new-session|new-window|neww|split-window|send-keys|send|run-shell', '-s -t -n -c -x -y -L -S'],
  ['screen', '', '-S -dmS'],
  ['heroku', 'run', '-a --app'],
];

const WELL_KNOWN = 'sh bash git npm pnpm npx docker kubectl helm terraform psql mysql userdel useradd usermod';

export function wrapperLaunches(call: Call): Launch[] {
  const { program, args, stdin } = call;
  if (listed('find gfind fd fdfind', program)) return findLaunches(call);
  if (listed('xargs parallel', program)) return fedLaunches(call);
  if (program === 'command' && /^-[vV]$/.test(args[0] ?? '')) return [];
  if (program === 'cargo' && args[0]?.startsWith('+')) return [{ type: 'words', words: ['cargo', ...args.slice(1)] }];
  if (program === 'cmake' && args[0] === '-E') return [{ type: 'words', words: args.slice(1) }];
  if (program === 'sshpass') return [{ type: 'words', words: afterFlags(args, '-p -f'), stdin }];
  if (listed('yadm hub', program)) return [{ type: 'words', words: ['git', ...args], stdin }];
  if (program === 'nix')
    return [
      {
        type: 'words',
        words: args.slice(args.findIndex((arg) => listed('-c --command', arg)) + 1 || args.length),
        stdin,
      },
    ];
  if (listed('concurrently hyperfine', program))
    return args.filter((arg) => !isFlag(arg)).map((text) => shellLine(text, stdin));

  const launches = SCRIPT_FLAGS.filter(([programs]) => listed(programs, program))
    .flatMap(([, flags]) => valuesOf(args, flags))
    .map((text) => shellLine(text, stdin));
  if (program === 'git' && args[1]?.startsWith('alias.') && args[0] === '-c') {
    const body = args[1].slice(args[1].indexOf('=') + 1);
    launches.push(shellLine(body.startsWith('!') ? body.slice(1) : `git ${body}`, stdin));
  }
  const joined = commandIn(JOINERS, call);
  if (joined?.length === 0 && program.includes('ssh')) launches.push(shellLine(stdin ?? '', undefined));
  else if (joined) {
    const line = (program === 'tmux' ? joined.filter((key) => !listed('Enter C-m', key)) : joined).join(' ');
    launches.push(shellLine(line, stdin));
  }
  const words =
    listed(AFTER_DASHES, program) && args.includes('--')
      ? args.slice(args.indexOf('--') + 1)
      : commandIn(WRAPPERS, call);
  if (words?.length) {
    const own = args.slice(0, args.length - words.length);
    const [cwd] = valuesOf(own, program === 'env' ? '-C --chdir' : '--workdir --chdir --cwd');
    const image = own.at(-1) ?? '';
    const entry = valuesOf(own, '--entrypoint')[0] ?? TOOL_IMAGES.exec(image)?.[1];
    launches.push({ type: 'words', words: entry ? [entry, ...words] : words, cwd, stdin });
  } else if (listed('sudo sftp lftp', program) && stdin !== undefined) launches.push(shellLine(stdin, undefined));
  return launches.length > 0 ? launches : guessedLaunches(call);
}

/** An unfamiliar program is taken for a wrapper when a command that is plainly one stands among its first words. */
function guessedLaunches({ program, args }: Call): Launch[] {
  const start = args.slice(0, 8).findIndex((arg, at) => {
    if (arg === 'rm') return listed('-rf -fr -Rf', args[at + 1]);
    return listed(WELL_KNOWN, arg) && at + 1 < args.length;
  });
  return start >= 0 && mayHaveVerbs(program) ? [{ type: 'words', words: args.slice(start) }] : [];
}

function shellLine(text: string, stdin: string | undefined): Launch {
  return { type: 'script', language: 'bash', text, stdin };
}

function commandIn(table: Wrapper[], { program, args }: Call): string[] | undefined {
  for (const [programs, lead, valued] of table) {
    if (!listed(programs, program)) continue;
    let rest: string[] | undefined = afterFlags(args, valued);
    for (const step of lead === '' ? [] : lead.split(' ')) {
      rest =
        rest && (step === '_' || step.split('|').includes(rest[0] ?? ''))
          ? afterFlags(rest.slice(1), valued)
          : undefined;
    }
    if (rest) return rest;
  }
  return undefined;
}

function fedLaunches({ program, args, stdin }: Call): Launch[] {
  const split = args.includes(':::') ? args.indexOf(':::') : args.length;
  const words = afterFlags(
    args.slice(0, split),
    '-I -J -n -P -L -d -s -a -E -j --max-args --max-procs --jobs --delimiter',
  );
  const own = args.slice(0, split - words.length);
  const placeholder =
    valuesOf(own, '-I -J --replace')[0] ??
    own.find((arg) => /^-I./.test(arg))?.slice(2) ??
    (program === 'parallel' || own.includes('-i') ? '{}' : '');
  const fed =
    split < args.length ? args.slice(split + 1) : linesOf(valuesOf(own, '-a --arg-file').length > 0 ? OUTPUT : stdin);
  if (words.length === 0) return program === 'parallel' ? fed.map((text) => shellLine(text, undefined)) : [];
  const fills = placeholder !== '' && words.some((word) => word.includes(placeholder));
  const items =
    fed.length > 64 || fed.length === 0 ? [OUTPUT] : fed.map((item) => (item.length > 4096 ? OUTPUT : item));
  const commands = fills
    ? items.map((item) => words.map((word) => word.split(placeholder, 16).join(item)))
    : [[...words, ...fed.flatMap((line) => (words.at(-1) === '-c' ? line : line.split(' ')))]];
  return commands.map((command) =>
    program === 'parallel' ? shellLine(command.join(' '), undefined) : { type: 'words', words: command },
  );
}
