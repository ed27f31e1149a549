/** One program about to run, with its words expanded as far as the text allows. */
export interface Call {
  /** Lower case, with no folder, version or `.exe`. */
  program: string;
  /** The program as it was written. */
  path: string;
  args: string[];
  stdin: string | undefined;
  sink: Sink;
  cwd: string;
  places: Places;
}

/** Where a program's output ends up. `nowhere` includes filters that hide it, such as `wc`. */
export type Sink = 'screen' | 'file' | 'captured' | 'nowhere';

/** Folders in the form that `resolvePath` returns. */
export interface Places {
  project: string;
  home: string;
  hookSettings: string[];
}

/** A row of a kind's table. `pattern.ts` describes the first two columns. */
export type Rule = readonly [programs: string, pattern: string, reason: string];

/**
 * A row for programs that no table names: one of the verbs among the subcommands, with one of the objects. An object
 * is a noun near the verb; an argument, if it starts with `-` or has a `*`; or, after `@`, the program's own name.
 */
export type Phrase = readonly [verbs: string, objects: string, reason: string];

/** One kind of danger. Each check returns a reason, or nothing. */
export interface Kind {
  name: string;
  rules: readonly Rule[];
  phrases?: readonly Phrase[];
  check?: (call: Call) => string | undefined;
}

/** An `expression` is code whose last value is printed, as by `node -p`. */
export type Language = 'bash' | 'powershell' | 'cmd' | 'code' | 'expression';

/** What a call starts in its turn. */
export type Launch =
  | { type: 'words'; words: string[]; cwd?: string | undefined; stdin?: string | undefined }
  | { type: 'script'; language: Language; text: string; args?: string[]; stdin?: string | undefined };

export function programOf(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1).toLowerCase();
  // Compiling a pattern costs more than judging a plain command, and this runs in a fresh process each time.
  if (!name.includes('.') && !name.includes('@') && (name.at(-1) ?? '') > '9') return name;
  return name
    .replace(/(?<=.)@[^@]*$|\.(exe|cmd|bat|com|phar)$/, '')
    .replace(/^(python|pypy|pip|ruby|php|perl|lua)[\d.]+$/, '$1');
}

/** Looks a word up in a space-separated list. Lists stay strings, so that loading them costs nothing. */
export function listed(list: string, word: string | undefined): boolean {
  if (!word || word.includes(' ')) return false;
  for (let at = list.indexOf(word); at >= 0; at = list.indexOf(word, at + 1)) {
    if ((list[at - 1] ?? ' ') <= ' ' && (list[at + word.length] ?? ' ') <= ' ') return true;
  }
  return false;
}

export function isFlag(arg: string): boolean {
  return arg.length > 1 && arg.startsWith('-');
}

/** The arguments that are neither flags nor the values of the flags in `valued`. */
export function operandsOf(args: string[], valued = ''): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.filter((arg, at) => at > end || (!isFlag(arg) && !listed(valued, args[at - 1])));
}

/** The values of the named flags, written `-f x` or `--file=x`. */
export function valuesOf(args: string[], flags: string): string[] {
  return args.flatMap((arg, at) => {
    if (listed(flags, arg)) return args.slice(at + 1, at + 2);
    const equals = arg.indexOf('=');
    return equals > 0 && listed(flags, arg.slice(0, equals)) ? [arg.slice(equals + 1)] : [];
  });
}

/** What is left once the leading flags, and the values of those in `valued`, are taken off. */
export function afterFlags(args: string[], valued = ''): string[] {
  let at = 0;
  while (isFlag(args[at] ?? '')) {
    if (args[at] === '--') return args.slice(at + 1);
    at += listed(valued, args[at]) ? 2 : 1;
  }
  return args.slice(at);
}

export function linesOf(text: string | undefined): string[] {
  return text?.split('\n').filter((line) => line !== '') ?? [];
}
