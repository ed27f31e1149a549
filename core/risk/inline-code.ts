// Finds what a snippet of Python, JavaScript, Ruby, Perl or PHP does, and restates it as shell commands.
// Strings and comments are set aside first, so a command that is only mentioned stays data.
import { isSecretVariable } from '../secrets/names';
import { listed } from './call';
import { isScratchDatabase } from './disposable';
import type { Frame, Io } from './frame';
import { DOWNLOAD, derivedFrom, OUTPUT, unknown } from './unknown';

const MAX_ARGUMENTS_LENGTH = 400;

const TREE_DELETES =
  'rmtree remove_tree rm_rf rm_r remove_dir remove_entry remove_entry_secure rimraf rimrafSync removeSync emptyDirSync rm_rf! removeItem deleteDir deleteRecursively';
const DELETES = 'rm rmSync rmdirSync rmdir unlink unlinkSync rm_f';
const SHELL_CALLS = `system popen Popen exec execSync execFile execFileSync spawn spawnSync check_call check_output
  getoutput shell_exec passthru execa execaSync script`;
/** Any code may have a function by these names, so they count only beside a way to start programs. */
const VAGUE_SHELL_CALLS = 'run call execute';
const PROCESS_MODULES = /subprocess|child_process|shell|fabric|invoke|pexpect|Deno\.|\bos\.|system|popen/i;
const READS =
  'readFileSync readFile read_text read_bytes file_get_contents readTextFile readTextFileSync readlines read dotenv_values';
const WRITES =
  'writeFileSync writeFile appendFileSync appendFile write_text write_bytes file_put_contents writeTextFile truncateSync';
const MOVES = 'rename renameSync move copyfile copyFileSync copy2';
const QUERIES = 'execute executescript exec query run raw $executeRawUnsafe $executeRaw exec_driver_sql text statement';

interface Snippet {
  /** The code, with each string replaced by its index in quotes. */
  skeleton: string;
  strings: string[];
  assigned: Map<string, string>;
}

export function runCode(code: string, frame: Frame, io: Io, { printsResult = false } = {}): string {
  if (code.trimStart().startsWith(DOWNLOAD)) return frame.walk.run([DOWNLOAD], frame, io);
  const snippet = readSnippet(code, frame, io);
  const { skeleton } = snippet;
  let output = OUTPUT;
  const run = (...words: string[]): void => {
    output = derivedFrom(output, frame.walk.run(words, frame, io));
  };
  const onScratch = snippet.strings.some((text) => isScratchDatabase(text, frame.cwd, frame.walk.places));
  const renamed = new Map([...skeleton.matchAll(/\b(\w{1,40}) as (\w+)/g)].map(([, name, alias]) => [alias, name]));
  const startsPrograms = PROCESS_MODULES.test(code);
  const prints =
    printsResult ||
    /\b(print|puts|p|pp|log|echo|say|pprint|stdout|var_dump)\b/.test(skeleton) ||
    !/[;=\n]/.test(skeleton.trim());
  for (const match of skeleton.matchAll(/(?<![\w$])([\w$]+!?)(?:\s?\(| (?=["[]|glob\b))/g)) {
    const [opening, written = ''] = match;
    const name = renamed.get(written) ?? written;
    frame.walk.spend(40);
    const args = argumentsAt(skeleton, match.index + opening.length);
    const receiver = /[^\s;=]*$/.exec(skeleton.slice(Math.max(0, match.index - 80), match.index))?.[0] ?? '';
    const onPath =
      listed('deleteDir deleteRecursively unlink read_text read_bytes write_text write_bytes', name) &&
      receiver.endsWith('.') &&
      !/^(os|fs|File)\.$|require\(/.test(receiver);
    const path = (at = 0): string => pathIn(onPath ? receiver : (args[at] ?? ''), snippet);
    const ofFiles = /\b(os|File|Deno|fs|FileUtils)\.$/.test(receiver);
    // A variable that goes through a list stands for each of its items.
    const list = snippet.assigned.get(args[0]?.trim() ?? '') ?? '';
    const targets = (): string[] => (/^\s*[[(]"/.test(list) ? stringsIn(list, snippet) : [path()]);
    if (listed(TREE_DELETES, name)) run('rm', '-r', '--', ...targets());
    else if (listed(DELETES, name) || (listed('remove delete', name) && ofFiles))
      run('rm', args.join().includes('recursive') ? '-r' : '-f', '--', ...targets());
    else if (listed(WRITES, name) || (name === 'write' && ofFiles)) run('tee', path());
    else if (listed(MOVES, name) || (name === 'replace' && ofFiles))
      run(name.startsWith('copy') ? 'cp' : 'mv', path(), path(1));
    else if (listed('open fopen', name) && /^[wax>]|\+/.test(stringsIn(args[1] ?? '', snippet)[0] ?? ''))
      run('tee', path());
    else if (listed(READS, name) || name === 'open') run(prints ? 'cat' : '<', path());
    if (listed(QUERIES, name) && !onScratch) run('psql', '-c', stringsIn(args[0] ?? '', snippet).join(' '));
    // A regular expression has an `exec` too.
    const isMatching =
      name === 'exec' &&
      receiver.endsWith('.') &&
      !/(child_?process|cp|shell|proc|require\("\d+"\))\.$/i.test(receiver);
    if (listed('source source_url include require', name) && /^https?:/.test(path())) run('eval', DOWNLOAD);
    if (name === 'array_map' && pathIn(args[0] ?? '', snippet) === 'unlink') run('rm', '--', path(1));
    const startsOne = listed(SHELL_CALLS, name) || (startsPrograms && listed(VAGUE_SHELL_CALLS, name));
    if (startsOne && !isMatching) runShellCall(args, snippet, frame, io);
  }
  run('mongosh', '--eval', skeleton);
  if (/(?<![.\w])(exec|eval|Function)\b|runIn\w+Context|\(eval\)/.test(skeleton)) {
    const fetches = /urlopen|requests\.get|httpx\.get|fetch\b|URI\.open|HTTP\.get|LWP|https?\.get/.test(skeleton);
    const opensUrl = /file_get_contents|open\b/.test(skeleton) && snippet.strings.some((text) => /^https?:/.test(text));
    if (fetches || opensUrl || (io.stdin?.includes(DOWNLOAD) && /stdin|readFileSync\(0/i.test(skeleton)))
      run('eval', DOWNLOAD);
  }
  for (const name of printedVariables(snippet, printsResult)) run('echo', unknown(name));
  return output;
}

function readSnippet(code: string, frame: Frame, io: Io): Snippet {
  const strings: string[] = [];
  const opener = /"""|'''|["'`]|(?<![\w$:])#|(?<![:\w)] ?)\/\//g;
  let skeleton = '';
  let at = 0;
  for (let match = opener.exec(code); match; match = opener.exec(code)) {
    const [quote] = match;
    const isComment = quote === '#' || quote === '//';
    const end = endOf(code, opener.lastIndex, isComment ? '\n' : quote);
    const text = code.slice(opener.lastIndex, end).replace(/\\(["'\\])/g, '$1');
    const before = code.slice(at, match.index).replace(/(?<!\w)[frb]{1,2}$/, '');
    // Backticks run a command in Ruby, Perl and PHP, and after `$` in zx and Bun.
    const runs =
      quote === '`' && (before.endsWith('$') || !/\b(const|let|var|console|require\()|=>/.test(code.slice(0, 2000)));
    if (runs) frame.walk.script('bash', text, frame.child(), io);
    frame.walk.spend(20);
    skeleton += isComment ? `${before}\n` : `${before}"${strings.push(text) - 1}"`;
    at = end + (isComment ? 1 : quote.length);
    opener.lastIndex = at;
  }
  skeleton += code.slice(at);
  const assigned = new Map<string, string>();
  for (const [, name = '', value = ''] of skeleton.matchAll(
    /(?<![\w.])(\w+) ?(?:=(?![=>])| in | of )([^;\n]{1,200})/g,
  )) {
    if (!assigned.has(name)) assigned.set(name, value.split(/: |\) ?\{|(?<=\])\)/)[0] ?? '');
  }
  for (const [, name = ''] of skeleton.matchAll(/Temporary(?:Directory|File)\([^()\n]{0,200}\) as (\w+)/g))
    assigned.set(name, 'mkdtemp');
  return { skeleton, strings, assigned };
}

function endOf(code: string, from: number, closer: string): number {
  const endsWithLine = closer === '"' || closer === "'";
  let at = from;
  while (at < code.length && !code.startsWith(closer, at) && !(endsWithLine && code[at] === '\n'))
    at += code[at] === '\\' ? 2 : 1;
  return at;
}

function argumentsAt(skeleton: string, start: number): string[] {
  const args = [''];
  let depth = 0;
  for (const char of skeleton.slice(start, start + MAX_ARGUMENTS_LENGTH)) {
    if ('([{'.includes(char)) depth++;
    if (')]}'.includes(char)) depth--;
    // Julia sets keyword arguments off with a semicolon.
    const inBrackets = skeleton[start - 1] === '(';
    if (depth < 0 || (!inBrackets && char === ';') || (char === '\n' && depth === 0 && !inBrackets)) break;
    if (',;'.includes(char) && depth === 0) args.push('');
    else args[args.length - 1] += char;
  }
  return args;
}

/** The strings that an expression is built from, in order, looking through variables. */
function stringsIn(expression: string, snippet: Snippet, depth = 0): string[] {
  return (expression.match(/"\d+"|\w+/g) ?? []).slice(0, 16).flatMap((token) => {
    if (token.startsWith('"')) return snippet.strings[Number(token.slice(1, -1))] ?? [];
    if (listed('homedir home HOME', token)) return '~';
    if (/^(mk[ds]?temp|tmpdir|gettempdir|(Named)?Temporary(Directory|File)|mktmpdir)/.test(token))
      return '/tmp/scratch';
    if (listed('glob rglob listdir iterdir readdirSync walk scandir', token)) return '**';
    const value = depth < 2 ? snippet.assigned.get(token) : undefined;
    return value === undefined ? [] : stringsIn(value, snippet, depth + 1);
  });
}

function pathIn(expression: string, snippet: Snippet): string {
  const parts = stringsIn(expression, snippet).map((part) => (part === 'HOME' ? '~' : part));
  const known =
    parts[0] === '**'
      ? [...parts.slice(1), ...(parts.some((part) => part.includes('*') && part !== '**') ? [] : ['*'])]
      : parts;
  return (
    known
      .slice(Math.max(0, known.lastIndexOf('~')))
      .join('/')
      .replace(/\$?\{\w+\}/g, OUTPUT) || OUTPUT
  );
}

function runShellCall([first = '', ...rest]: string[], snippet: Snippet, frame: Frame, io: Io): void {
  const words = [first, ...rest.filter((arg) => /^\s*["[]/.test(arg))].flatMap((arg) => stringsIn(arg, snippet));
  if (words[0]?.includes(' '))
    frame.walk.script('bash', words.join(' ').replace(/\$?\{[\w.]+\}|%s|(?<= )$/g, OUTPUT), frame.child(), io);
  else if (words.length > 0) frame.walk.run(words, frame.child(), io);
}

function printedVariables({ skeleton, strings }: Snippet, printsResult: boolean): string[] {
  const last = skeleton.split(';').findLast((statement) => statement.trim()) ?? '';
  // A lone variable is of no use but to an interpreter that prints it, as `node -i` and IPython do.
  // `KEY || exit(1)` only checks, and `KEY ||= "x"` only sets.
  const result = printsResult || !/[;=]|[|?] ?[\w.]{1,40}\(/.test(skeleton) ? `;log(${last.trim()})` : '';
  // A fallback value hides nothing, and nor does a slice of twenty characters or more.
  const printed =
    /\b(?:print|puts|log|echo)[ (]{1,2}(?:"\d+" ?[,+] ?)?(?:process\.env|os\.environ(?:\.get)?|(?:os\.)?getenv|\$?ENV)[.[({](?:"(\d+)"(?:, ?"\d+")?[\])}]|(\w+)\}?) ?(?:[);]|\|\||\?\?|\[:(?:[2-9]|\d\d)\d\]|$)/g;
  return [...(skeleton + result).matchAll(printed)]
    .map(([, index, name]) => name ?? strings[Number(index)] ?? '')
    .filter(isSecretVariable);
}
