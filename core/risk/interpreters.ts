// Programs that take a program: as an argument, in a file or on their input.
import { type Call, isFlag, type Language, type Launch, listed } from './call';
import { hasArgument } from './pattern';

const SHELLS = 'sh bash zsh dash ksh ash mksh fish csh tcsh nu';
const NODES = 'node nodejs tsx ts-node bun zx';

type Interpreter = readonly [programs: string, language: Language, codeFlag: RegExp, valued: string];

const INTERPRETERS: Interpreter[] = [
  [SHELLS, 'bash', /^(-[a-z]{0,5}c[a-z]{0,5}|--command)$/, '-o -O +o -eo -euo -euxo -exo --rcfile'],
  ['source .', 'bash', /^$/, ''],
  ['python pypy py ipython', 'code', /^-[A-Za-z]{0,3}c$/, '-W -X'],
  [NODES, 'code', /^(-e|-p|-pe|--eval|--print)$/, '-r --require --import --loader --input-type'],
  ['deno', 'code', /^eval$/, ''],
  [
    'ruby perl lua luajit rscript julia elixir osascript groovy swift bb tclsh racket guile',
    'code',
    /^-[a-zA-Z\d]{0,6}[eE]$/,
    '-I -r -l',
  ],
  ['php', 'code', /^-r$/, '-d'],
  [
    'pwsh powershell',
    'powershell',
    /^[-/](c|co|com|command|e|ec|enc|encodedcommand)$/i,
    '-executionpolicy -ep -ex -windowstyle -w',
  ],
];

/** Where an interpreter's program comes from. */
type Source =
  | { from: 'text'; words: string[]; flag: string }
  | { from: 'file'; words: string[] }
  | { from: 'stdin'; args: string[] };

/** `contents` gives the text of a file that an earlier part of the command wrote. */
export function interpreterLaunches(call: Call, contents: (path: string) => string | undefined): Launch[] {
  const { program, args, stdin } = call;
  if (program === 'eval') return [{ type: 'script', language: 'bash', text: args.join(' '), stdin }];
  if (listed('at batch', program)) return [{ type: 'script', language: 'bash', text: stdin ?? '' }];
  if (listed('awk gawk', program))
    return args.filter((arg) => arg.includes('system(')).map((text) => ({ type: 'script', language: 'code', text }));
  if (program === 'uv' && args[0] === 'run' && args.at(-1) === '-')
    return [{ type: 'script', language: 'code', text: stdin ?? '' }];
  if (program === 'cmd') return [cmdLaunch(call)];
  const interpreter = INTERPRETERS.find(([programs]) => listed(programs, program));
  if (!interpreter) {
    const text = call.path === program ? undefined : contents(call.path);
    if (text === undefined) return [];
    return [{ type: 'script', language: languageOf(program, text), text, args }];
  }
  const [, language] = interpreter;
  // `bash -n` and `node --check` only read the script.
  if (listed(SHELLS, program) ? args[0] === '-n' : listed('--check -l', args[0]) && program !== 'osascript') return [];
  const source = sourceOf(call, interpreter);
  switch (source.from) {
    case 'text':
      return textLaunches(call, language, source.flag, source.words);
    case 'stdin':
      return stdin === undefined ? [] : [{ type: 'script', language, text: stdin, args: source.args }];
    case 'file': {
      const text = contents(source.words[0] ?? '');
      if (text === undefined) return [{ type: 'words', words: source.words, stdin }];
      return [{ type: 'script', language, text, args: source.words.slice(1), stdin }];
    }
  }
}

function languageOf(program: string, text: string): Language {
  if (program.endsWith('.ps1')) return 'powershell';
  return /\.(py|[cm]?js|ts|rb|pl|php)$/.test(program) || /^#!.{0,40}(python|node|ruby|perl)/.test(text)
    ? 'code'
    : 'bash';
}

function sourceOf({ program, args }: Call, [, language, codeFlag, valued]: Interpreter): Source {
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? '';
    if (codeFlag.test(arg) && args[at + 1] !== '-') return { from: 'text', words: args.slice(at + 1), flag: arg };
    if (listed('- /dev/stdin', arg) || (arg === '-s' && language === 'bash') || (arg === '--' && program === 'php')) {
      return { from: 'stdin', args: args.slice(at + 1).filter((rest) => rest !== '--') };
    }
    if (listed(valued, language === 'powershell' ? arg.toLowerCase() : arg)) at++;
    else if (!isFlag(arg) && !(arg === 'run' && listed('deno bun', program))) {
      const isLine = program === 'powershell' && !/\.ps1$/i.test(arg);
      return isLine ? { from: 'text', words: args.slice(at), flag: '' } : { from: 'file', words: args.slice(at) };
    }
  }
  return { from: 'stdin', args: [] };
}

function textLaunches({ program, stdin, args }: Call, language: Language, flag: string, words: string[]): Launch[] {
  // In `node -p -e CODE` and `deno eval -p CODE`, flags still come before the code.
  const isJavaScript = listed(`${NODES} deno`, program);
  const start = words.findIndex((word) => word !== '--' && !(isJavaScript && /^--?[\w=-]+$/.test(word)));
  const [text = '', ...rest] = words.slice(Math.max(start, 0));
  if (language === 'bash') return [{ type: 'script', language, text, args: rest.slice(1), stdin }];
  if (language === 'powershell') {
    const line = /^.e/i.test(flag) ? Buffer.from(text, 'base64').toString('utf16le') : words.join(' ');
    return [{ type: 'script', language, text: line, stdin }];
  }
  const more = rest.filter((_, at) => rest[at - 1] === flag);
  const files = rest.filter((word, at) => !isFlag(word) && rest[at - 1] !== flag);
  const read = isJavaScript && args.some((arg) => listed('-p -pe --print', arg)) ? 'expression' : language;
  const launches: Launch[] = [{ type: 'script', language: read, text: [text, ...more].join('\n'), args: files, stdin }];
  // With -n or -p, perl and ruby go through files as sed does.
  if (hasArgument(args, '-n|-p') && files.length > 0) {
    const inPlace = args.some((arg) => /^-\w{0,6}i/.test(arg));
    launches.push({ type: 'words', words: ['sed', ...(inPlace ? ['-i'] : []), '--', text, ...files] });
  }
  return launches;
}

function cmdLaunch({ args, stdin }: Call): Launch {
  const words = args.slice(args.findIndex((arg) => /^\/\/?[ck]$/i.test(arg)) + 1);
  const text =
    words.length === 1 ? words.join('') : words.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ');
  return { type: 'script', language: 'cmd', text: text || (stdin ?? '') };
}
