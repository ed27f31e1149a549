// What a program prints, as far as it matters to the commands that consume it.
import { type Call, linesOf, listed, operandsOf, programOf, valuesOf } from './call';
import { foundPaths } from './find';
import { hasArgument, matches } from './pattern';
import { isGlob, nameOf } from './places';
import { contentsOf, DOWNLOAD, derivedFrom, ENVIRONMENT, isUnknown, OUTPUT, unknown } from './unknown';

const DOWNLOADERS = 'curl wget wget2 fetch http https xh curlie aria2c lynx lwp-request nc ncat netcat socat';

/** These print some or all of their input's lines, unchanged. */
const LINE_FILTERS = 'tee sort uniq head tail tac grep egrep rg where-object select-object sort-object out-string';

export function outputOf(call: Call, contents: (path: string) => string | undefined): string {
  const { program, args, stdin } = call;
  if (listed(DOWNLOADERS, program)) return DOWNLOAD;
  if (listed('find gfind fd fdfind', program)) return asLines(foundPaths(call));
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
      return matches('rev-parse --show-toplevel', args) ? call.places.project : OUTPUT;
    case 'gh':
      return matches('api|gist', args) ? DOWNLOAD : OUTPUT;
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
  ['grep egrep rg', '-o +^*=|^*]*|^*]+ !*.*'],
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
