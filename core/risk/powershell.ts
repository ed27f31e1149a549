import { linesOf, listed } from './call';
import { cmdletFor, commandForMethod } from './cmdlets';
import type { Frame, Io } from './frame';
import { hidesInput } from './output';
import { type Block, type Piece, type Pipeline, parsePowerShell, type Stage, type Token } from './powershell-syntax';
import { derivedFrom, OUTPUT, readable, unknown } from './unknown';

const KEYWORDS =
  'if elseif else while do until for switch try catch finally function filter param begin process end trap';

export function runPowerShell(text: string, frame: Frame, io: Io): string {
  return runBlock(parsePowerShell(text, frame.walk), frame, io);
}

function runBlock(block: Block, frame: Frame, io: Io): string {
  const outputs = frame.walk.nested(() => block.map((pipeline) => runPipeline(pipeline, frame, io)));
  return outputs.filter((output) => output !== '').join('\n');
}

function plainText(token: Token | undefined): string {
  const [piece] = token ?? [];
  return piece?.type === 'bare' || piece?.type === 'operator' ? piece.text.toLowerCase() : '';
}

function runPipeline(pipeline: Pipeline, frame: Frame, io: Io): string {
  const [first = [], ...rest] = pipeline;
  const target = first[0]?.at(-1);
  const operator = plainText(first[1]);
  if (target?.type === 'variable' && listed('= += in', operator)) {
    const name = target.text.toUpperCase();
    const value = frame.walk.nested(() => runPipeline([first.slice(2), ...rest], frame, { ...io, sink: 'captured' }));
    frame.set(name, [...(operator === '+=' ? (frame.get(name) ?? []) : []), ...linesOf(value)]);
    return '';
  }
  const lastHiding = pipeline.findLastIndex((stage) => hidesInput(stage.map(plainText)));
  let { stdin } = io;
  for (const [at, stage] of pipeline.entries()) {
    stdin = runRedirected(stage, frame, { stdin, sink: at < lastHiding ? 'nowhere' : io.sink });
  }
  return stdin ?? '';
}

function runRedirected(stage: Stage, frame: Frame, io: Io): string {
  const isRedirect = (token: Token | undefined): boolean => plainText(token).endsWith('>');
  const output = runStage(
    stage.filter((token, at) => !isRedirect(token) && !isRedirect(stage[at - 1])),
    frame,
    io,
  );
  for (const token of stage.filter((_, at) => isRedirect(stage[at - 1]))) {
    frame.walk.run(['>', ...valuesOf(token, frame, io)], frame, { stdin: output, sink: 'file' });
  }
  return output;
}

function runStage(stage: Stage, frame: Frame, io: Io): string {
  const head = plainText(stage[0]);
  if (stage.length === 0) return '';
  if (listed('& . return', head)) {
    if (stage[1]?.[0]?.type === 'block') return wordsOf(stage.slice(1), frame, io).join('\n');
    return runCommand(wordsOf(stage.slice(1), frame, io), frame, io);
  }
  if (head === 'foreach' && stage.at(-1) !== stage[1] && stage.flat()[1]?.type === 'group')
    return frame.maybe((branch) => runForeach(stage, branch, io));
  if (listed(KEYWORDS, head)) return frame.maybe((branch) => wordsOf(stage, branch, io).slice(1).join('\n'));
  const items = cmdletFor(head) === 'foreach-object' ? linesOf(io.stdin) : [];
  if (items.length > 1) return items.map((stdin) => runStage(stage, frame, { ...io, stdin })).join('\n');
  if (head !== '' && !/^[[\d!-]/.test(head)) return runCommand(wordsOf(stage, frame, io), frame, io);
  // An expression on its own prints its value.
  const words = wordsOf(stage, frame, io);
  // A comparison does not print its left side; `Where-Object` reads the rest.
  const comparison = words.findIndex((word) =>
    /^-(eq|ne|gt|lt|not|and|or|match|like|contains|in|notin|notlike)$|^!|^\[bool\]/i.test(word),
  );
  if (comparison >= 0) return words.slice(comparison).map(readable).join('\n');
  const value = words.join('\n').replaceAll('\n+\n', '');
  frame.walk.run(['echo', value], frame, io);
  return value;
}

/** `foreach ($name in …) { … }` */
function runForeach(stage: Stage, frame: Frame, io: Io): string {
  const bodyAt = stage.findIndex((token) => token[0]?.type === 'block');
  const [header, body] = bodyAt < 0 ? [stage, []] : [stage.slice(0, bodyAt), stage.slice(bodyAt)];
  wordsOf(header, frame, io);
  const group = header.flat()[1];
  const variable = group?.type === 'group' ? group.body[0]?.[0]?.[0]?.at(-1) : undefined;
  const name = variable?.type === 'variable' ? variable.text.toUpperCase() : '';
  const values = frame.get(name);
  return (values?.length ? values : [OUTPUT])
    .flatMap((value) => {
      frame.set(name, [value]);
      return wordsOf(body, frame, io);
    })
    .join('\n');
}

function runCommand(words: string[], frame: Frame, io: Io): string {
  const [name, ...args] = words;
  if (name === undefined) return '';
  const program = cmdletFor(name);
  if (program.toLowerCase() === 'foreach-object')
    return args.length === 1 && /^\w+$/.test(args[0] ?? '') ? (io.stdin ?? '') : args.join('\n');
  return frame.walk.run([program, ...args], frame, io);
}

/** A list after a parameter repeats it, so `-Include a, b` reads as `-Include a -Include b`. */
function wordsOf(stage: Stage, frame: Frame, io: Io): string[] {
  const words: string[] = [];
  for (const token of stage) {
    const parameter = words.at(-2);
    if (plainText(token) !== ',') for (const value of valuesOf(token, frame, io)) words.push(value);
    else if (parameter && /^-((in|ex)clude|argumentlist|args)$/i.test(parameter)) words.push(parameter);
  }
  return words;
}

function valuesOf(token: Token, frame: Frame, io: Io): string[] {
  let values = [''];
  for (const [at, piece] of token.entries()) {
    const previous = token[at - 1];
    const member =
      piece.type === 'bare' && previous && previous.type !== 'bare' ? /^\.(\w+)$/.exec(piece.text)?.[1] : undefined;
    if (member !== undefined) {
      if (listed('length count', member.toLowerCase())) values = ['1'];
      continue;
    }
    const endings = valuesOfPiece(piece, frame, io);
    const method =
      piece.type === 'group' && previous?.type === 'bare' ? /(?:::|\.)(\w+)$/.exec(previous.text)?.[1] : undefined;
    frame.walk.spend(values.length * endings.length * (4 + (values[0]?.length ?? 0) / 8));
    values = method
      ? [callMethod(method, values, endings, frame, io)]
      : values.flatMap((start) => endings.map((ending) => start + ending));
  }
  return values;
}

function callMethod(method: string, receivers: string[], args: string[], frame: Frame, io: Io): string {
  const words = commandForMethod(method.toLowerCase(), receivers, args);
  return words ? frame.walk.run(words, frame, io).trimEnd() : derivedFrom(receivers.join(''), args.join(''));
}

function valuesOfPiece(piece: Piece, frame: Frame, io: Io): string[] {
  switch (piece.type) {
    case 'variable': {
      const name = piece.text.toUpperCase();
      if (listed('TRUE FALSE NULL', name)) return [`$${name.toLowerCase()}`];
      const values = listed('_ PSITEM', name)
        ? linesOf(io.stdin)
        : listed('PWD PSSCRIPTROOT', name)
          ? [frame.cwd]
          : frame.get(name);
      frame.walk.spend(values?.join('').length ?? 0);
      return values?.length ? values : [unknown(piece.text.replace(/\W/g, '_'))];
    }
    case 'group': {
      const lines = linesOf(runBlock(piece.body, frame, { ...io, sink: 'captured' }));
      return lines.length > 0 ? lines : [''];
    }
    case 'block':
      return [runBlock(piece.body, frame, io)];
    case 'table':
      // Each entry is `key = value`; only the values can run anything.
      for (const stage of piece.body.flat()) wordsOf(stage, frame, { ...io, sink: 'captured' });
      return [OUTPUT];
    default:
      // A splatted table may hold any parameters.
      return [piece.type === 'bare' && /^@[a-z]{2,}$/i.test(piece.text) ? unknown(piece.text.slice(1)) : piece.text];
  }
}
