import { type Command, forEachChild, parse, type SyntaxNode, type WordPart } from 'unbash';
import { addLiteral, addSyntax, type Call, emptyWord, rawCall, type Word } from './words';

interface Reading {
  command: string;
  calls: Call[];
  /** 1 for each character that is part of a word. */
  covered: Uint8Array;
  depth: number;
}

/** The parser reads the text again for each level of substitution. */
const MAX_DEPTH = 8;

class Unreadable extends Error {}

/** Every word of a bash command, or undefined if the parser cannot place them all. */
export function bashCalls(command: string): Call[] | undefined {
  const reading: Reading = { command, calls: [], covered: new Uint8Array(command.length), depth: 0 };
  try {
    visit(parse(command), reading, false);
  } catch (error) {
    if (error instanceof Unreadable || error instanceof RangeError) return undefined;
    throw error;
  }
  addRest(reading);
  return reading.calls;
}

/** Below a word (`nested`), what a command prints becomes part of another command. */
function visit(node: SyntaxNode, reading: Reading, nested: boolean): void {
  if (node.type === 'Script' && (node.errors?.length || node.source !== undefined)) throw new Unreadable();
  if (node.type === 'Command') readCommand(node, reading, nested);
  else if (node.type === 'Word' || node.type === 'HereDocBody') reading.calls.push([readWord(node, 'other', reading)]);
  else if (
    node.type === 'ParameterExpansion' &&
    node.operation?.type === 'Default' &&
    /[-=]$/.test(node.operation.operator)
  ) {
    reading.calls.push([readWord(node.operation.operand, 'other', reading, `${node.parameter}=`)]);
  } else forEachChild(node, (child) => visit(child, reading, nested));
}

function readCommand(node: Command, reading: Reading, nested: boolean): void {
  const call: Call = [];
  reading.calls.push(call);
  for (const part of [...node.prefix, ...(node.name ? [node.name] : []), ...node.suffix]) {
    if (part.type === 'Word') {
      call.push(readWord(part, nested || part === node.name ? 'other' : 'argument', reading));
    } else if (part.type === 'Assignment' && part.value.type === 'Word' && !part.index) {
      reading.covered.fill(1, part.pos, part.value.pos);
      call.push(readWord(part.value, nested ? 'other' : 'assignment', reading, `${part.name}=`));
    } else if (part.type === 'Assignment' && part.value.type === 'ArrayValue') {
      reading.calls.push(part.value.elements.map((element) => readWord(element, 'other', reading, `${part.name}=`)));
    } else if (part.type === 'HereString' && part.target) {
      const isSecret = node.args.some(({ text }) => /^(?:--password-stdin|--with-token|secret|-S)$/.test(text));
      reading.calls.push([readWord(part.target, 'other', reading, isSecret ? 'password=' : '')]);
    } else visit(part, reading, true);
  }
}

function readWord(
  node: Extract<SyntaxNode, { type: 'Word' | 'HereDocBody' }>,
  role: Word['role'],
  reading: Reading,
  name = '',
): Word {
  const word = emptyWord(role);
  const isHeredoc = node.type === 'HereDocBody';
  const escapes = isHeredoc ? undefined : /\\[^]/g;
  addSyntax(word, name);
  word.isPair = name !== '' || (!isHeredoc && /^[\w.-]+=/.test(node.text));
  if (node.parts) for (const part of node.parts) readPart(part, word, reading, escapes);
  else addLiteral(word, reading.command, node.pos, node.end, escapes);
  reading.covered.fill(1, node.pos, node.end);
  return word;
}

function readPart(part: WordPart, word: Word, reading: Reading, escapes: RegExp | undefined): void {
  const { command } = reading;
  switch (part.type) {
    case 'SingleQuoted':
      return addLiteral(word, command, part.pos + 1, part.end - 1);
    case 'AnsiCQuoted':
      return addLiteral(word, command, part.pos + 2, part.end - 1);
    case 'DoubleQuoted':
    case 'LocaleString':
      for (const child of part.parts) readPart(child, word, reading, /\\["$`\\\n]/g);
      return;
    case 'SimpleExpansion':
      return addSyntax(word);
    case 'ParameterExpansion':
    case 'CommandExpansion':
    case 'ProcessSubstitution':
    case 'ArithmeticExpansion':
      if (reading.depth >= MAX_DEPTH || ('script' in part && !part.script)) throw new Unreadable();
      addSyntax(word);
      return visit(part, { ...reading, depth: reading.depth + 1 }, true);
    case 'BraceExpansion':
    case 'ExtendedGlob':
      word.role = 'other';
      return addLiteral(word, command, part.pos, part.end, escapes);
    default:
      if (part.type !== 'Literal' && word.role === 'argument' && !word.text.includes('://')) word.role = 'other';
      return addLiteral(word, command, part.pos, part.end, escapes);
  }
}

/** Comments, and whatever else lies between the words. */
function addRest({ command, calls, covered }: Reading): void {
  for (let start = covered.indexOf(0); start >= 0; ) {
    const next = covered.indexOf(1, start);
    const end = next < 0 ? command.length : next;
    if (/\w/.test(command.slice(start, end))) calls.push(rawCall(command, start, end));
    start = covered.indexOf(0, end);
  }
}
