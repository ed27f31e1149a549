// What a program prints, as far as it matters to the commands that consume it.
import { type Call, linesOf, listed, operandsOf, programOf, valuesOf } from './call';
import { foundPaths } from './find';
import { hasArgument, matches } from './pattern';
import { isGlob, nameOf } from './places';
import { contentsOf, DOWNLOAD, derivedFrom, ENVIRONMENT, isUnknown, OUTPUT, SECRET, unknown } from './unknown';

const DOWNLOADERS = 'curl wget wget2 fetch http https xh curlie aria2c lynx lwp-request nc ncat netcat socat';

/** These print some or all of their input's lines, unchanged. */
const LINE_FILTERS = 'tee sort uniq head tail tac grep egrep rg select-object sort-object out-string';

const CACHE = '/tmp/cache';
const KNOWN_OUTPUTS: [programs: string, pattern: string, output: string][] = [
  ['gh glab', 'api|gist|snippet', DOWNLOAD],
  ['aws', 's3 cp s3://*', DOWNLOAD],
  ['gsutil rclone', 'cat', DOWNLOAD],
  ['npm pnpm', 'config get cache', CACHE],
  ['yarn pip uv', 'cache dir', CACHE],
  ['pnpm', 'store path', CACHE],
  ['go', 'env gocache|gomodcache', CACHE],
  ['brew', '--cache', CACHE],
  ['manage.py django-admin', 'sqlflush', 'truncate tables'],
  ['psql mysql mariadb sqlite3', "+*select*'drop*|*select*'truncate*", 'drop table listed'],
  ['helm', 'get values', ENVIRONMENT],
  ['poetry', 'env info --path|-p', '.venv'],
];

export function outputOf(call: Call, contents: (path: string) => string | undefined): string {
  const { program, args, stdin } = call;
  if (listed(DOWNLOADERS, program)) return DOWNLOAD;
  if (listed('find gfind fd fdfind', program)) return asLines(foundPaths(call));
  const known = KNOWN_OUTPUTS.find(([programs, pattern]) => listed(programs, program) && matches(pattern, args));
  if (known) return known[2];
  if ([ENVIRONMENT, SECRET].some((mark) => stdin?.includes(mark)) && hidesInput([program, ...args])) return OUTPUT;
  if (listed(LINE_FILTERS, program) && stdin !== undefined) return stdin;
  const operands = operandsOf(args);
  switch (program) {
    case 'echo':
      return `${args
        .filter((arg) => !listed('-n -e', arg))
        .join(' ')
        .replaceAll('\\n', '\n')}\n`;
    case 'printf':
      return printed(args);
    case 'cat':
    case '<':
      return operands.length === 0
        ? (stdin ?? OUTPUT)
        : operands.map((path) => contents(path) ?? (path === '-' ? stdin : contentsOf(path))).join('');
    case 'base64': {
      const decodes = stdin !== undefined && !isUnknown(stdin) && hasArgument(args, '-d|-D|--decode');
      return decodes ? Buffer.from(stdin, 'base64').toString() : derivedFrom(stdin);
    }
    case 'mktemp': {
      const [folder] = valuesOf(args, '-p --tmpdir');
      return folder ? `${folder}/scratch.tmp` : '/tmp/scratch';
    }
    case 'pwd':
      return call.cwd;
    case 'realpath':
    case 'readlink':
    case 'touch':
      return asLines(operands);
    case 'which':
    case 'command':
      return operands.at(-1) ?? '';
    case 'ls':
      return asLines(
        (operands.length > 0 ? operands : ['.']).map((path) =>
          hasArgument(args, '-d') || isGlob(path) ? path : `${path}/*`,
        ),
      );
    case 'env':
    case 'printenv':
    case 'set':
      return operands.length > 0 ? unknown(operands.join('_')) : ENVIRONMENT;
    case 'date':
    case 'seq':
      return '1';
    case 'true':
    case ':':
      return '';
    case 'git':
      if (matches('ls-files', args))
        return asLines((operands.length > 1 ? operands.slice(1) : ['*']).map((path) => `**/${path}`));
      if (matches('show *:* $', args)) return contentsOf(operands.at(-1)?.split(':').at(-1) ?? '');
      if (matches('diff --name-only', args)) return '**/*';
      return matches('rev-parse --show-toplevel', args) ? call.places.project : OUTPUT;
    case 'where-object':
      return narrowed(stdin ?? OUTPUT, args.flatMap(linesOf));
    default:
      return derivedFrom(stdin, ...operands.map(contents));
  }
}

/** The files that a call fills with text that is known, or known to be a download. */
export function filesWritten({ program, args, stdin }: Call): [path: string, text: string][] {
  if (listed('> >> tee', program)) return operandsOf(args).map((path) => [path, stdin ?? OUTPUT]);
  if (!listed(DOWNLOADERS, program)) return [];
  const named = args.filter((_, at) => /^(-\w{0,6}[oO]|--output(-document)?)$/.test(args[at - 1] ?? ''));
  const keepsName = program !== 'curl' || hasArgument(args, '-O|--remote-name');
  const remoteNames = keepsName ? args.filter((arg) => arg.includes('://')).map(nameOf) : [];
  return [...named, ...remoteNames].map((path) => [path, DOWNLOAD]);
}

/** Filters that let no secret value through, and programs that take one in to use it. */
const HIDING: [programs: string, pattern: string][] = [
  ['wc sha256sum sha1sum sha512sum shasum md5sum md5 cksum measure-object measure out-null ssh-add ssh-keygen', ''],
  ['grep egrep rg', '-q|-c|-l|-L|--quiet|--count|--files-with-matches|--files'],
  ['grep egrep rg', '-o +^*=|^*]*|^*]+ !^*.*|^[^#*'],
  ['cut', '-f1|-f=1 -d=|-d=='],
  ['awk', '+*$1*} !*$2*|*$0* -F=|-F=='],
  ['sed', '+*s/=.*'],
  ['jq yq', '+*keys|*keys[]|*length'],
  ['docker podman helm nerdctl oras crane skopeo buildah gh', '--password-stdin|--with-token'],
  ['gh wrangler vercel', 'secret|env set|put|add'],
];

export function hidesInput([name = '', ...args]: string[]): boolean {
  const program = programOf(name);
  return HIDING.some(([programs, pattern]) => listed(programs, program) && matches(pattern, args));
}

function asLines(items: string[]): string {
  return items.map((item) => `${item}\n`).join('');
}

function printed([format = '', ...values]: string[]): string {
  const [first = '', ...rest] = format.replace(/\\[n0]/g, '\n').split(/%[sbq]/);
  if (rest.length === 1 && format.length < 200) return values.map((value) => first + value + rest[0]).join('');
  return linesOf(first + rest.map((text, at) => (values[at] ?? '') + text).join('')).join('\n');
}

/** Narrows a listing such as `src/*` by a PowerShell condition such as `Name -eq 'bin'`. */
function narrowed(listing: string, condition: string[]): string {
  const at = condition.findIndex((word) => /^-(eq|like|in)$/i.test(word));
  const rest = condition.slice(at + 1);
  const end = rest.findIndex((word) => word.startsWith('-'));
  const names = end < 0 ? rest : rest.slice(0, end);
  if (at < 0 || names.length === 0 || names.length > 16 || condition.some((word) => /^-(or|not)$/i.test(word)))
    return listing;
  return asLines(
    linesOf(listing).flatMap((path) =>
      path.endsWith('/*')
        ? names.map((name) => path.slice(0, -1) + name.slice(0, 100).replace(/^\.(?=\w{1,3}$)/, '*.'))
        : path,
    ),
  );
}
