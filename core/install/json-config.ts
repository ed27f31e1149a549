import { getNodeValue, type Node } from 'jsonc-parser';
import type { ConfigEntry, Json } from '../agents/adapter';
import { ConfigProblem, lineEndOf } from './config-problem';
import {
  appendMember,
  commentsIn,
  lineAt,
  nodeAt,
  parseJsonText,
  removeMember,
  replaceSource,
  replaceValue,
  sourceOf,
} from './json-text';
import { callsOurHook, namesLauncher } from './launcher';
import { holds, isTable, nest } from './values';

export type JsonEntry = Extract<ConfigEntry, { kind: `json-${string}` }>;

/** The file before it had any entry of ours. */
interface Original {
  text: string;
  root: Node | undefined;
}

/**
 * The text with the wanted entries and no others of ours. `known` is all that we may have put there, and `original`
 * says what was the user's. An entry that is right already keeps its place, since Codex ties its trust to that.
 */
export function editJson(text: string, wanted: JsonEntry[], known: JsonEntry[], original: string): string {
  const isBlank = parseJsonText(text) === undefined;
  if (isBlank && wanted.length === 0) return text;
  const before = { text: withRoot(original), root: parseJsonText(withRoot(original)) };
  const cleared = withoutUnwanted(withRoot(text), wanted, known, before);
  if (wanted.length > 0) return wanted.reduce(withEntry, cleared);
  if (cleared === text) return text;
  // A key such as `version` has to stay for whatever the user has added since.
  const bare = known
    .filter(({ kind, path }) => kind === 'json-default' && !nodeAt(before.root, path))
    .reduce((result, { path }) => withoutNode(result, nodeAt(parseJsonText(result), path), before), cleared);
  const isEmptyAgain =
    parseJsonText(original) === undefined && bare.replace(/\s/g, '') === before.text.replace(/\s/g, '');
  return bare === before.text || isEmptyAgain ? original : cleared;
}

/** Whether the file calls the launcher from a place where we put entries. */
export function jsonHasOurs(text: string, known: JsonEntry[]): boolean {
  const root = parseJsonText(text);
  return known.some(({ kind, path, value }) => {
    const node = nodeAt(root, kind === 'json-item' ? path.slice(0, 1) : path);
    if (!node) return false;
    if (kind !== 'json-item') return namesLauncher(getNodeValue(node));
    return callsOurHook(getNodeValue(node)) || (typeof value === 'object' && isListed(nodeAt(root, path), value));
  });
}

function withRoot(text: string): string {
  if (parseJsonText(text)) return text;
  const lineEnd = lineEndOf(text);
  return `${text}${/^\uFEFF?$|\n$/.test(text) ? '' : lineEnd}{}${lineEnd}`;
}

/** One edit at a time, since each moves all that comes after it. */
function withoutUnwanted(text: string, wanted: JsonEntry[], known: JsonEntry[], original: Original): string {
  const root = parseJsonText(text);
  const [item] = unwantedItems(root, wanted, known, original);
  if (item) return withoutUnwanted(withoutNode(text, item, original), wanted, known, original);
  for (const { kind, path } of known) {
    const node = kind === 'json-key' && !wanted.some((entry) => samePath(entry.path, path)) && nodeAt(root, path);
    if (!node || !namesLauncher(getNodeValue(node))) continue;
    const theirs = nodeAt(original.root, path);
    const result = theirs
      ? replaceSource(text, node, sourceOf(original.text, theirs))
      : withoutNode(text, node, original);
    if (result !== text) return withoutUnwanted(result, wanted, known, original);
  }
  return text;
}

function unwantedItems(root: Node | undefined, wanted: JsonEntry[], known: JsonEntry[], original: Original): Node[] {
  const sections = new Set(known.flatMap(({ kind, path }) => (kind === 'json-item' ? path.slice(0, 1) : [])));
  return [...sections]
    .flatMap((section) => listsIn(nodeAt(root, [section])))
    .flatMap((list) => {
      const path = pathOf(list);
      const here = (entries: JsonEntry[]): Json[] =>
        entries.filter((entry) => samePath(entry.path, path)).map(({ value }) => value);
      const items = list.children ?? [];
      const kept = here(wanted).map((value) => items.find((item) => standsFor(item, value)));
      const added = here(known).filter((value) => !isListed(nodeAt(original.root, path), value));
      return items
        .filter((item) => !kept.includes(item))
        .flatMap((item) => (added.some((value) => holds(getNodeValue(item), value)) ? [item] : ourHooksIn(item)));
    });
}

function listsIn(node: Node | undefined): Node[] {
  if (node?.type === 'array') return [node];
  return node?.type === 'object' ? (node.children ?? []).flatMap((property) => listsIn(property.children?.[1])) : [];
}

/** The item itself, or only our handlers if someone has put theirs in the same group. */
function ourHooksIn(item: Node): Node[] {
  if (!callsOurHook(getNodeValue(item))) return [];
  const handlers = handlersIn(item);
  const ours = handlers.filter((handler) => callsOurHook(getNodeValue(handler)));
  return ours.length > 0 && ours.length < handlers.length ? ours : [item];
}

function handlersIn(item: Node): Node[] {
  return listsIn(item).flatMap((list) => list.children?.filter(({ type }) => type === 'object') ?? []);
}

/** Whether the item is that entry, with or without other people's handlers beside ours. */
function standsFor(item: Node, value: Json): boolean {
  const found: unknown = getNodeValue(item);
  if (holds(found, value)) return true;
  const isOursOrPlain = (member: Json): boolean => typeof member !== 'object' || callsOurHook(member);
  const onlyOurs = (_key: string, inner: Json): Json => (Array.isArray(inner) ? inner.filter(isOursOrPlain) : inner);
  return typeof value === 'object' && holds(JSON.parse(JSON.stringify(found), onlyOurs), value);
}

function isListed(list: Node | undefined, value: Json): boolean {
  return list?.type === 'array' && (list.children ?? []).some((item) => standsFor(item, value));
}

/** A container that this empties goes too, unless the user had it or has left a comment in it. */
function withoutNode(text: string, node: Node | undefined, original: Original): string {
  const parent = node?.parent?.type === 'property' ? node.parent.parent : node?.parent;
  if (!node || !parent) return text;
  const result = removeMember(text, node);
  if (parent.children?.length !== 1) return result;
  const path = pathOf(parent);
  const emptied = nodeAt(parseJsonText(result), path);
  if (emptied?.offset !== parent.offset) return result;
  const comments = commentsIn(result, emptied);
  const theirs = nodeAt(original.root, path);
  if (!theirs) return comments.length === 0 ? withoutNode(result, emptied, original) : result;
  const isAsBefore = theirs.children?.length === 0 && samePath(commentsIn(original.text, theirs), comments);
  return isAsBefore ? replaceSource(result, emptied, sourceOf(original.text, theirs)) : result;
}

function withEntry(text: string, entry: JsonEntry): string {
  const root = parseJsonText(text);
  const { path, value } = entry;
  const node = nodeAt(root, path);
  if (node) {
    if (entry.kind === 'json-default') return text;
    if (entry.kind === 'json-key') return withKey(text, node, value);
    return isListed(node, value) ? text : appendMember(text, expect(text, node, 'array'), undefined, value);
  }
  if (entry.kind === 'json-item' && entry.onlyIfListed) return text;
  const depth = path.findIndex((_key, index) => !nodeAt(root, path.slice(0, index + 1)));
  const container = nodeAt(root, path.slice(0, depth));
  if (!container) return text;
  const addition = nest(path.slice(depth + 1), entry.kind === 'json-item' ? [value] : value);
  return appendMember(text, expect(text, container, 'object'), path[depth], addition);
}

/** An entry of ours keeps the keys that others gave it: the user, or another agent's entry if links share the file. */
function withKey(text: string, node: Node, value: Json): string {
  const found: Json = getNodeValue(node);
  if (holds(found, value)) return text;
  return replaceValue(
    text,
    node,
    namesLauncher(found) && isTable(found) && isTable(value) ? { ...found, ...value } : value,
  );
}

function expect(text: string, node: Node, type: 'array' | 'object'): Node {
  if (node.type === type) return node;
  const name = node.parent ? `"${pathOf(node).join('.')}"` : 'the file';
  throw new ConfigProblem(
    `${name} should be ${type === 'array' ? 'a list, [ … ]' : 'an object, { … }'}`,
    lineAt(text, node.offset),
  );
}

function pathOf(node: Node): string[] {
  if (!node.parent) return [];
  const above = pathOf(node.parent);
  return node.type === 'property' ? [...above, String(node.children?.[0]?.value)] : above;
}

function samePath(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((key, index) => key === b[index]);
}
