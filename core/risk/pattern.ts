// The language of the rule tables. A row is [programs, pattern, reason]; programs are separated by spaces, and a
// pattern is a list of terms that must all hold. Each term may have alternatives (`a|b`) and wildcards (`delete-*`).
//
//   word     the next operand; flags, and what may be their values, are skipped
//   ...      any number of operands
//   $        no operand is left
//   -f       this flag is present, alone or in a cluster; `--mode=x` also matches `--mode x`
//   +word    some argument is this word
//   !term    no argument is this flag or word
//
// Letter case matters only in one-letter flags.
import { type Call, isFlag, listed, type Rule } from './call';

/** Subcommands come early; looking no further keeps `...` cheap on huge argument lists. */
const MAX_OPERAND_POSITION = 48;

const rowsByTable = new WeakMap<readonly Rule[], Map<string, Rule[]>>();

export function reasonFrom(rules: readonly Rule[], call: Call): string | undefined {
  return rowsFor(rules, call.program).find(([, pattern]) => matches(pattern, call.args))?.[2];
}

function rowsFor(rules: readonly Rule[], program: string): Rule[] {
  const known = rowsByTable.get(rules) ?? new Map<string, Rule[]>();
  const rows = known.get(program) ?? rules.filter((row) => row[0].includes(program) && listed(row[0], program));
  if (known.size < 256) rowsByTable.set(rules, known.set(program, rows));
  return rows;
}

export function matches(pattern: string, args: string[]): boolean {
  const terms = pattern === '' ? [] : pattern.split(' ');
  const ordered = terms.filter((term) => !'-+!'.includes(term.charAt(0)));
  if (!matchesInOrder(ordered, args, 0)) return false;
  return terms.every((term) => {
    if (term.startsWith('-')) return hasArgument(args, term);
    if (term.startsWith('+')) return hasArgument(args, term.slice(1));
    return !term.startsWith('!') || !hasArgument(args, term.slice(1));
  });
}

function matchesInOrder(terms: string[], args: string[], from: number): boolean {
  const skipping = terms[0] === '...';
  const [term, ...rest] = skipping ? terms.slice(1) : terms;
  if (term === undefined) return true;
  for (let at = from; at < Math.min(args.length, MAX_OPERAND_POSITION); at++) {
    const arg = args[at] ?? '';
    if (isFlag(arg)) continue;
    if (term !== '$' && matchesWord(term, arg) && matchesInOrder(rest, args, at + 1)) return true;
    const previous = args[at - 1] ?? '';
    const mayBeValue = term !== '$' && isFlag(previous) && !previous.includes('=');
    if (!skipping && !mayBeValue) return false;
  }
  return term === '$';
}

export function hasArgument(args: string[], alternatives: string): boolean {
  return alternatives.split('|').some((wanted) => {
    if (wanted.length === 2 && wanted.startsWith('-') && wanted > '-9')
      return args.some((arg) => arg.includes(wanted.charAt(1)) && isFlag(arg) && /^-[a-zA-Z\d]{1,7}$/.test(arg));
    const lower = wanted.toLowerCase();
    return args.some((arg, at) => {
      const text = arg.toLowerCase();
      if (matchesGlob(lower, text)) return true;
      if (!isFlag(lower) || !isFlag(text)) return false;
      if (lower.includes('=')) return matchesGlob(lower, `${text}=${args[at + 1]?.toLowerCase()}`);
      return text.startsWith(`${lower}=`) && !text.endsWith('=false');
    });
  });
}

function matchesWord(alternatives: string, word: string): boolean {
  const lower = word.toLowerCase();
  return alternatives.split('|').some((glob) => matchesGlob(glob, lower));
}

/** `*` stands for any text. Never backtracks, whatever the user or the agent wrote. */
export function matchesGlob(glob: string, text: string): boolean {
  if (!glob.includes('*')) return glob === text;
  const [first = '', ...middle] = glob.split('*');
  const last = middle.pop() ?? '';
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let at = first.length;
  for (const piece of middle) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return at <= text.length - last.length;
}
