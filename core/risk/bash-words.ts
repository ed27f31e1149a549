import {
  type Assignment,
  forEachChild,
  type HereDocBody,
  type ParameterExpansionPart,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';
import type { Frame } from './frame';
import { derivedFrom, isUnknown, OUTPUT, unknown } from './unknown';

export interface Expansion {
  frame: Frame;
  /** Judges a substitution's script, and returns what it prints. */
  substitute: (script: ParsedScript, source: string) => string;
}

/** Marks where one argument ends and the next begins. No argument can contain it. */
const BREAK = '\0';

/** The arguments that a word becomes. */
export function expandWord(word: Word, expansion: Expansion): string[] {
  if (!word.parts) return [withHome(word, word.value, expansion)];
  let variants = [''];
  for (const part of word.parts) {
    const endings =
      part.type === 'BraceExpansion'
        ? expandBraces(textOfParts(part.parts, expansion) ?? part.text, expansion)
        : [fieldsOf(part, expansion)];
    expansion.frame.walk.spend(variants.length * endings.length * ((variants[0]?.length ?? 0) / 8 + 4));
    variants = variants.flatMap((start) => endings.map((ending) => start + ending));
  }
  return variants.flatMap((variant) => {
    const fields = withHome(word, variant, expansion).split(BREAK);
    return fields.length > 1 ? fields.filter((field) => field !== '') : fields;
  });
}

/** A word that is not split, such as an assigned value or a heredoc. */
export function textOf(word: Word | HereDocBody, expansion: Expansion): string {
  const text = textOfParts(word.parts, expansion)?.replaceAll(BREAK, ' ');
  return word.type === 'Word' ? withHome(word, text ?? word.value, expansion) : (text ?? word.text);
}

export function assignedValues({ name, value, append }: Assignment, expansion: Expansion): string[] {
  const before = append ? (expansion.frame.get(name) ?? [unknown(name)]) : [];
  expansion.frame.walk.spend(before.length + (before[0]?.length ?? 0));
  if (value.type === 'Word') return [before.join(' ') + textOf(value, expansion)];
  return [...before, ...value.elements.flatMap((element) => expandWord(element, expansion))];
}

/** Judges the substitutions below a node whose own value does not matter. */
export function runSubstitutions(node: SyntaxNode, expansion: Expansion): void {
  expansion.frame.walk.spend(4);
  if (
    node.type === 'CommandExpansion' ||
    node.type === 'ProcessSubstitution' ||
    node.type === 'ArithmeticCommandExpansion'
  ) {
    outputOf(node, expansion);
  } else {
    forEachChild(node, (child) => runSubstitutions(child, expansion));
  }
}

function withHome(word: Word, text: string, { frame }: Expansion): string {
  return `${word.text}/`.startsWith('~/') ? (frame.get('HOME') ?? []).join('') + text.slice(1) : text;
}

function textOfParts(parts: readonly WordPart[] | undefined, expansion: Expansion): string | undefined {
  return parts?.map((part) => valueOf(part, expansion)).join('');
}

function fieldsOf(part: WordPart, expansion: Expansion): string {
  const value = valueOf(part, expansion);
  const splits =
    part.type === 'SimpleExpansion' || part.type === 'ParameterExpansion' || part.type === 'CommandExpansion';
  if (!splits) return value;
  return value === '' ? BREAK : value.replace(/\s+/g, BREAK);
}

function valueOf(part: WordPart, expansion: Expansion): string {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value;
    case 'DoubleQuoted':
    case 'LocaleString':
      return textOfParts(part.parts, expansion) ?? '';
    case 'SimpleExpansion':
      return variable(part.text.slice(1), expansion);
    case 'ParameterExpansion':
      return parameter(part, expansion);
    case 'CommandExpansion':
      return outputOf(part, expansion).trimEnd();
    case 'ProcessSubstitution':
      return expansion.frame.walk.run(['<()'], expansion.frame, { stdin: outputOf(part, expansion), sink: 'captured' });
    case 'ArithmeticExpansion':
      runSubstitutions(part, expansion);
      return '1';
    case 'ExtendedGlob':
      runSubstitutions(part, expansion);
      return '*';
    default:
      runSubstitutions(part, expansion);
      return part.text;
  }
}

function outputOf(node: { script: ParsedScript | undefined; text: string }, expansion: Expansion): string {
  const { walk } = expansion.frame;
  // The parser reads a substitution again at each level of nesting, once `script` is asked for.
  walk.spend(node.text.length);
  // It leaves out what is nested too deeply for it.
  if (!node.script) walk.spend(Number.POSITIVE_INFINITY);
  return node.script ? expansion.substitute(node.script, node.text) : OUTPUT;
}

function variable(name: string, { frame }: Expansion): string {
  let values = name === 'PWD' ? [frame.cwd] : frame.get(name === '*' ? '@' : name);
  if (/^[1-9]$/.test(name)) values = frame.get('@')?.slice(Number(name) - 1, Number(name));
  const value = values?.length ? values.join(BREAK) : unknown(/^\w+$/.test(name) ? name : '1');
  frame.walk.spend(value.length);
  return value;
}

function parameter(part: ParameterExpansionPart, expansion: Expansion): string {
  const { operation } = part;
  const value = variable(part.parameter, expansion);
  if (part.index) runSubstitutions(part.index, expansion);
  if (operation?.type === 'Default') {
    const fallback = textOf(operation.operand, expansion);
    if (operation.operator.endsWith('+')) return fallback;
    return operation.operator.endsWith('?') || (value !== '' && !isUnknown(value))
      ? value
      : value + derivedFrom(fallback);
  }
  if (operation) runSubstitutions(operation, expansion);
  if (part.prefix === '#') return '1';
  if (operation?.type === 'Remove' && operation.operand.value === '/') return value;
  return operation || part.prefix ? derivedFrom(value) : value;
}

function expandBraces(text: string, expansion: Expansion): string[] {
  const { walk } = expansion.frame;
  walk.spend(text.length + 8);
  const group = /\{([^{}]*)\}/.exec(text);
  if (!group) return [text];
  // The ends of a range such as {1..900} stand for all of it.
  const choices = (group[1] ?? '').split(/,|\.\.(?=\w+$)/);
  const [before, after] = [text.slice(0, group.index), text.slice(group.index + group[0].length)];
  return walk.nested(() => choices.flatMap((choice) => expandBraces(before + choice + after, expansion)));
}
