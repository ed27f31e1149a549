// Walks a bash or zsh script in the order that it would run. With bash-words.ts, the gate's only user of the parser.
import { type Assignment, type Command, parse, type ParsedScript, type Redirection, type SyntaxNode } from 'unbash';
import { assignedValues, type Expansion, expandWord, runSubstitutions, textOf } from './bash-words';
import { linesOf, type Sink } from './call';
import type { Frame, Io } from './frame';
import { runLoosely } from './loose-script';
import { hidesInput } from './output';
import { parsingCost } from './parsing-cost';
import { OUTPUT, unknown } from './unknown';

export function runBash(text: string, frame: Frame, io: Io): string {
  frame.walk.spend(parsingCost(text));
  return runScript(parse(text), text, frame, io);
}

function runScript(script: ParsedScript, source: string, frame: Frame, io: Io): string {
  const output = runAll(script.commands, frame, io);
  if (script.errors?.length) runLoosely(source, frame, io);
  return output;
}

function expansionIn(frame: Frame, io: Io): Expansion {
  return {
    frame,
    substitute: (script, source) => runScript(script, source, frame.child(), { stdin: io.stdin, sink: 'captured' }),
  };
}

function runAll(nodes: readonly SyntaxNode[], frame: Frame, io: Io): string {
  return nodes.map((node) => run(node, frame, io)).join('');
}

function run(node: SyntaxNode, frame: Frame, io: Io): string {
  return frame.walk.nested(() => runNode(node, frame, io));
}

function runNode(node: SyntaxNode, frame: Frame, io: Io): string {
  const maybe = (branch: SyntaxNode): string => frame.maybe((inner) => run(branch, inner, io));
  switch (node.type) {
    case 'Statement':
      return runNode(node.command, node.background ? frame.child() : frame, io);
    case 'Command':
      return redirected(node.redirects, frame, io, (inner) => runCommand(node, frame, inner));
    case 'Redirected':
      return redirected(node.redirects, frame, io, (inner) => run(node.command, frame, inner));
    case 'Pipeline':
      return runPipeline(node.commands, frame, io);
    case 'AndOr':
      return node.commands
        .map((step, at) => (node.operators[at - 1] === '||' ? maybe(step) : run(step, frame, io)))
        .join('');
    case 'CompoundList':
      return runAll(node.commands, frame, io);
    case 'BraceGroup':
      return run(node.body, frame, io);
    case 'Subshell':
    case 'Coproc':
      return run(node.body, frame.child(), io);
    case 'If':
      return (
        run(node.clause, frame, io) + [node.then, ...node.elif, ...(node.else ? [node.else] : [])].map(maybe).join('')
      );
    case 'Elif':
      return runAll([node.clause, node.then], frame, io);
    case 'Case':
      runSubstitutions(node.word, expansionIn(frame, io));
      return node.items.map((item) => maybe(item.body)).join('');
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) if (part) run(part, frame, io);
      return run(node.body, frame, io);
    case 'For':
    case 'Select': {
      const values = node.wordlist?.flatMap((word) => expandWord(word, expansionIn(frame, io))) ?? frame.get('@');
      return (values?.length ? values : [OUTPUT])
        .map((value) => {
          frame.set(node.name.value, [value]);
          return run(node.body, frame, io);
        })
        .join('');
    }
    case 'While': {
      const lines = linesOf(io.stdin);
      return (lines.length > 0 ? lines : [undefined])
        .map((stdin) => runAll([node.clause, node.body], frame, { ...io, stdin }))
        .join('');
    }
    case 'Function':
      defineFunction(node.name.value, node.body, frame, io);
      return '';
    default:
      runSubstitutions(node, expansionIn(frame, io));
      return '';
  }
}

function defineFunction(name: string, body: SyntaxNode, frame: Frame, io: Io): void {
  let called = false;
  const call = (args: string[], caller: Frame, callerIo: Io): string => {
    called = true;
    const outer = caller.get('@') ?? [unknown('1')];
    caller.set('@', args);
    const output = run(body, caller, callerIo);
    caller.set('@', outer);
    return output;
  };
  frame.define(name, call);
  // An agent's shell may outlive this command, and a later call would show only the function's name.
  frame.walk.defer(() => called || call([unknown('1')], frame.child(), io));
}

function runPipeline(stages: readonly SyntaxNode[], frame: Frame, io: Io): string {
  if (stages.length === 1) return runAll(stages, frame, io);
  const lastHiding = stages.findLastIndex(
    (stage) =>
      stage.type === 'Command' &&
      hidesInput([stage.name, ...stage.args].map((word) => (word?.type === 'Word' ? word.value : ''))),
  );
  const last = stages.at(-1);
  const sink = (last?.type === 'Command' && sinkOf(last.redirects)) || io.sink;
  let { stdin } = io;
  for (const [at, stage] of stages.entries()) {
    stdin = run(stage, frame.child(), { stdin, sink: at < lastHiding ? 'nowhere' : sink });
  }
  return stdin ?? '';
}

function runCommand(command: Command, frame: Frame, io: Io): string {
  const expansion = expansionIn(frame, io);
  const assign = (assignment: Assignment, target: Frame): string => {
    const values = assignedValues(assignment, expansion);
    target.set(assignment.name, values);
    return `${assignment.name}=${values.join(' ')}`;
  };
  const words = [...(command.name ? [command.name] : []), ...command.args].flatMap((word) =>
    word.type === 'Word' ? expandWord(word, expansion) : assign(word, frame),
  );
  const assignments = command.prefix.filter((part) => part.type === 'Assignment');
  // `IFS= read x` and `X=1 cd y` still act on this shell.
  const scope =
    assignments.length > 0 && command.name && !/^(read|cd|eval)$/.test(words[0] ?? '') ? frame.child() : frame;
  for (const assignment of assignments) assign(assignment, scope);
  const [name, ...args] = words;
  // `$(<file)` is the file's text.
  if (name === undefined) return assignments.length === 0 ? (io.stdin ?? '') : '';
  return scope.functionNamed(name)?.(args, scope, io) ?? frame.walk.run(words, scope, io);
}

function isOutput(redirect: Redirection): boolean {
  return (
    redirect.type === 'Redirect' && redirect.operator.includes('>') && !/^(\d|-)$/.test(redirect.target?.value ?? '1')
  );
}

function takesStdout({ descriptor }: Redirection): boolean {
  return descriptor === undefined || (descriptor.type === 'FileDescriptor' && descriptor.value === 1);
}

function sinkOf(redirects: readonly Redirection[]): Sink | undefined {
  const redirect = redirects.findLast((candidate) => isOutput(candidate) && takesStdout(candidate));
  const target = redirect?.type === 'Redirect' ? redirect.target?.value : undefined;
  if (target === undefined || /^\/dev\/(std|tty|fd)/.test(target)) return undefined;
  return target === '/dev/null' ? 'nowhere' : 'file';
}

/** A redirection is judged as a call of a program named `<`, `>` or `>>`. */
function redirected(redirects: readonly Redirection[], frame: Frame, io: Io, body: (io: Io) => string): string {
  if (redirects.length === 0) return body(io);
  const expansion = expansionIn(frame, io);
  let { stdin } = io;
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') stdin = textOf(redirect.body, expansion);
    else if (redirect.target && (redirect.operator === '<<<' || redirect.operator === '<')) {
      const text = textOf(redirect.target, expansion);
      stdin = redirect.operator === '<' ? frame.walk.run(['<', text], frame, io) : text;
    }
  }
  const sink = sinkOf(redirects);
  const output = body({ stdin, sink: sink ?? io.sink });
  for (const redirect of redirects) {
    if (redirect.type !== 'Redirect' || !redirect.target || !isOutput(redirect)) continue;
    const written: Io = { stdin: takesStdout(redirect) ? output : OUTPUT, sink: 'file' };
    const target = textOf(redirect.target, expansionIn(frame, written));
    if (target !== '/dev/null') frame.walk.run([redirect.operator.endsWith('>>') ? '>>' : '>', target], frame, written);
  }
  return sink ? '' : output;
}
