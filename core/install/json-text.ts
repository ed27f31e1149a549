// Edits to JSON with comments that leave every other byte alone. Removing a member undoes adding it exactly, which
// jsonc-parser's own edits do not: they reformat the neighbours.
import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { Json } from '../agents/adapter';
import { ConfigProblem, lineEndOf } from './config-problem';

/** Undefined for a text that is blank or all comments. */
export function parseJsonText(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new ConfigProblem(`it is not valid JSON (${cause})`, lineAt(text, first.offset));
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** Of two equal keys the last counts, as in the agents' own parsers. */
export function nodeAt(root: Node | undefined, path: readonly string[]): Node | undefined {
  return path.reduce((node, key) => {
    const properties = node?.type === 'object' ? node.children : undefined;
    return properties?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
  }, root);
}

export function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

export function replaceSource(text: string, node: Node, source: string): string {
  return splice(text, node.offset, endOf(node), source);
}

export function replaceValue(text: string, node: Node, value: Json): string {
  const indent = indentBefore(text, memberOf(node).offset);
  return replaceSource(text, node, indent === undefined ? JSON.stringify(value) : render(text, value, indent));
}

/** Adds a last member, laid out like its neighbours. `key` is undefined in an array. */
export function appendMember(text: string, container: Node, key: string | undefined, value: Json): string {
  const label = (space: string): string => (key === undefined ? '' : `${JSON.stringify(key)}:${space}`);
  const last = container.children?.at(-1);
  const closer = endOf(container) - 1;
  const tail = tokensBetween(text, last ? endOf(last) : container.offset + 1, closer);
  const comma = tail.find((token) => token.text === ',');
  const outerIndent = indentOfLine(text, container.offset);
  const indent = last ? indentBefore(text, last.offset) : emptyIndent(text, container);
  let at = comma?.end ?? (last ? endOf(last) : container.offset + 1);
  let addition: string;
  if (indent === undefined) {
    const space = /[:,] /.test(sourceOf(text, container.parent ?? container)) && last ? ' ' : '';
    addition = `${space}${label(space)}${JSON.stringify(value)}`;
  } else {
    // A comment stays on the line of the member that it describes.
    for (const token of tail) {
      if (token.start >= at && (!last || !/[\r\n]/.test(text.slice(at, token.start)))) at = token.end;
    }
    const closing = last || /[\r\n]/.test(text.slice(at, closer)) ? '' : `${lineEndOf(text)}${outerIndent}`;
    addition = `${lineEndOf(text)}${indent}${label(' ')}${render(text, value, indent)}${closing}`;
  }
  if (comma) return splice(text, at, at, `${addition},`);
  const added = splice(text, at, at, addition);
  return last ? splice(added, endOf(last), endOf(last), ',') : added;
}

/** Takes a value out of its array, or with its key out of its object. Comments around it stay. */
export function removeMember(text: string, value: Node): string {
  const member = memberOf(value);
  const container = member.parent;
  if (!container?.children) return text;
  const index = container.children.indexOf(member);
  const previous = container.children[index - 1];
  const before = tokensBetween(text, previous ? endOf(previous) : container.offset + 1, member.offset);
  const after = tokensBetween(text, endOf(member), container.children[index + 1]?.offset ?? endOf(container) - 1);
  const ownComma = after.find((token) => token.text === ',');
  const earlierComma = ownComma ? undefined : before.find((token) => token.text === ',');
  const rest = (ownComma ? splice(text, ownComma.start, ownComma.end, '') : text).slice(endOf(member));
  const start = before.at(-1)?.end ?? container.offset + 1;
  // What follows on the member's line must not move up into a line comment.
  const keepsPlace =
    (before.at(-1)?.text.startsWith('//') && !/^[ \t]*[\r\n]/.test(rest)) ||
    (!previous && start === member.offset && ownComma);
  const result = keepsPlace ? text.slice(0, member.offset) + rest.replace(/^ +/, '') : text.slice(0, start) + rest;
  return earlierComma ? splice(result, earlierComma.start, earlierComma.end, '') : result;
}

/** The comments of a container that has no members. */
export function commentsIn(text: string, empty: Node): string[] {
  return tokensBetween(text, empty.offset + 1, endOf(empty) - 1).map((token) => token.text);
}

interface Token {
  start: number;
  end: number;
  text: string;
}

/** Between two members there are only commas, comments and white space. This lists the first two. */
function tokensBetween(text: string, from: number, to: number): Token[] {
  const gap = text.slice(from, to);
  const scanner = createScanner(gap);
  const tokens: Token[] = [];
  while (scanner.getPosition() < gap.length) {
    scanner.scan();
    const [start, end] = [from + scanner.getTokenOffset(), Math.min(from + scanner.getPosition(), to)];
    if (text.slice(start, end).trim()) tokens.push({ start, end, text: text.slice(start, end) });
  }
  return tokens;
}

/** An empty container opens up, unless it sits in a line that has other members too. */
function emptyIndent(text: string, container: Node): string | undefined {
  const isInline = container.parent && indentBefore(text, memberOf(container).offset) === undefined;
  return isInline ? undefined : indentOfLine(text, container.offset) + indentUnit(text);
}

function render(text: string, value: Json, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEndOf(text) + indent);
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

/** Undefined unless the offset is the first on its line. */
function indentBefore(text: string, offset: number): string | undefined {
  const indent = indentOfLine(text, offset);
  return text[offset - indent.length - 1] === '\n' && text.startsWith(indent, offset - indent.length)
    ? indent
    : undefined;
}

function indentOfLine(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function memberOf(value: Node): Node {
  return value.parent?.type === 'property' ? value.parent : value;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}
