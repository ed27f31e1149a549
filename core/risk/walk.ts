import { runBash } from './bash';
import { type Call, type Language, type Launch, listed, operandsOf, type Places, programOf, valuesOf } from './call';
import { cmdletLaunch } from './cmdlets';
import { Frame, type Io, type Walk } from './frame';
import { runCode } from './inline-code';
import { interpreterLaunches } from './interpreters';
import { runCmd } from './loose-script';
import { Moves } from './moves';
import { filesWritten, outputOf } from './output';
import { resolvePath } from './places';
import { runPowerShell } from './powershell';
import { taskLaunches } from './tasks';
import { DOWNLOAD, derivedFrom, isUnknown, SECRET } from './unknown';
import { UnpackedDownloads } from './unpacked-downloads';
import { wrapperLaunches } from './wrappers';

/** A unit is about one character handled. The budget covers the longest command read a few times over. */
const BUDGET = 8_000_000;
const COST_OF_CALL = 800;
const COST_OF_WORD = 60;
const MAX_DEPTH = 100;

const RUNNERS: Record<Language, (text: string, frame: Frame, io: Io) => string> = {
  bash: runBash,
  powershell: runPowerShell,
  cmd: runCmd,
  code: runCode,
  expression: (text, frame, io) => runCode(text, frame, io, { printsResult: true }),
};

class TooComplex extends Error {}

/** Is told of each call that a command would make. */
export interface Observer {
  /**
   * `inner` walks what the call launches; `transparent` says that those are its own words, as after `sudo`.
   * Returns whether the call prints a secret.
   */
  observe(call: Call, inner: () => void, transparent: boolean): boolean;
}

/** Follows one command through shells, wrappers and interpreters without running any of it. */
export class CommandWalk implements Walk {
  private budget = BUDGET;
  private depth = 0;
  private readonly deferred: (() => void)[] = [];
  private readonly files = new Map<string, string>();
  private readonly moves = new Moves((units) => this.spend(units));
  private readonly downloads = new UnpackedDownloads();

  constructor(
    readonly places: Places,
    private readonly observer: Observer,
  ) {}

  start(language: Language, command: string): void {
    this.script(language, command, new Frame(this, this.places.project), { stdin: undefined, sink: 'screen' });
    for (const step of this.deferred) step();
  }

  spend(units: number): void {
    this.budget -= units;
    if (this.budget < 0) throw new TooComplex();
  }

  nested<T>(step: () => T): T {
    this.spend(20);
    if (++this.depth > MAX_DEPTH) throw new TooComplex();
    const result = step();
    this.depth--;
    return result;
  }

  defer(step: () => void): void {
    this.deferred.push(step);
  }

  script(language: Language, text: string, frame: Frame, io: Io): string {
    this.spend(text.length);
    return this.nested(() => RUNNERS[language](text, frame, io));
  }

  run(words: string[], frame: Frame, io: Io): string {
    this.spend(
      words.reduce(
        (cost, word) => cost + word.length + COST_OF_WORD + frame.cwd.length / 4,
        COST_OF_CALL + (io.stdin?.length ?? 0),
      ),
    );
    const [path = '', ...args] = words;
    const call: Call = { program: programOf(path), path, args, ...io, cwd: frame.cwd, places: this.places };
    if (call.program === '<()') return this.store(`/dev/fd/${this.files.size}`, io.stdin ?? '');

    const contents = (file: string): string | undefined => {
      const text = this.files.size > 0 ? this.files.get(resolvePath(file, call.cwd, this.places.home)) : undefined;
      this.spend(text?.length ?? 0);
      return text ?? (this.downloads.mayHoldInstaller(file, call) ? DOWNLOAD : undefined);
    };
    this.downloads.follow(call, contents);
    // `psql -f x.sql` reads x.sql as it would its input.
    if (this.files.size > 0) call.stdin ??= valuesOf(args, '-f --file -i').map(contents)[0];
    const cmdlet = cmdletLaunch(call);
    const launches = cmdlet
      ? [cmdlet]
      : [...wrapperLaunches(call), ...interpreterLaunches(call, contents), ...taskLaunches(call)];
    // These act on the shell that runs them; every other launch is a process of its own.
    const inPlace = cmdlet !== undefined || listed('eval source . builtin command', call.program);
    let output = '';
    const printsSecret = this.observer.observe(
      call,
      () => {
        for (const launch of launches)
          output += this.nested(() => this.launch(launch, inPlace ? frame : frame.child(), io));
      },
      launches.every((launch) => launch.type === 'words'),
    );
    this.changeShell(call, frame, io);
    const lost = this.moves.follow(call);
    if (lost[0]) this.run(['rm', lost[0].deep ? '-r' : '-f', '--', ...lost.map((access) => access.path)], frame, io);
    for (const [file, text] of filesWritten(call)) {
      this.store(
        resolvePath(file, call.cwd, this.places.home),
        (call.program === '>>' ? (contents(file) ?? '') : '') + text,
      );
    }
    if (printsSecret) return SECRET;
    if (launches.length === 0) output = outputOf(call, contents);
    else if (isUnknown(output)) output += io.stdin?.includes(SECRET) ? SECRET : '';
    this.spend(output.length);
    return output;
  }

  private store(path: string, text: string): string {
    this.files.set(path, text);
    return path;
  }

  private launch(launch: Launch, frame: Frame, { sink }: Io): string {
    const io: Io = { stdin: launch.stdin, sink };
    if (launch.type === 'script') {
      if (launch.args?.length) frame.set('@', launch.args);
      return this.script(launch.language, launch.text, frame, io);
    }
    if (launch.cwd !== undefined) frame.enter(launch.cwd);
    const start = launch.words.findIndex((word) => !/^\w+=/.test(word));
    for (const assignment of launch.words.slice(0, Math.max(start, 0))) {
      const equals = assignment.indexOf('=');
      frame.set(assignment.slice(0, equals), [assignment.slice(equals + 1)]);
    }
    return start < 0 ? '' : this.run(launch.words.slice(start), frame, io);
  }

  private changeShell({ program, args, stdin }: Call, frame: Frame, io: Io): void {
    if (program === 'popd' || (program === 'cd' && args[0] === '-')) frame.goBack();
    else if (program === 'cd' || program === 'pushd') frame.enter(operandsOf(args)[0] ?? '~');
    else if (program === 'trap') this.defer(() => this.script('bash', operandsOf(args)[0] ?? '', frame, io));
    else if (program === 'unset') for (const name of args) frame.set(name, [derivedFrom()]);
    else if (program === 'read') {
      const names = operandsOf(args, '-d -p -t -n');
      for (const name of names) frame.set(name, [names.length === 1 && stdin ? stdin.trim() : derivedFrom(stdin)]);
    }
  }
}
