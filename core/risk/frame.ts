import type { Language, Places, Sink } from './call';
import { resolvePath } from './places';
import { OUTPUT } from './unknown';

/** What a shell dialect needs from the walk that it is part of. */
export interface Walk {
  readonly places: Places;
  /** Judges one command, and returns what it prints as far as that is known. */
  run(words: string[], frame: Frame, io: Io): string;
  script(language: Language, text: string, frame: Frame, io: Io): string;
  /** Charges for work, and throws once the command has cost too much. */
  spend(units: number): void;
  /** Runs a step one level deeper, and throws when that is too deep. */
  nested<T>(step: () => T): T;
  /** Runs a step after the rest, when the variables that it uses have their values. */
  defer(step: () => void): void;
}

export interface Io {
  stdin: string | undefined;
  sink: Sink;
}

type ShellFunction = (args: string[], caller: Frame, io: Io) => string;

/** A shell's state. A subshell is a child, which sees its parent's state and cannot change it. */
export class Frame {
  private readonly variables = new Map<string, string[]>();
  private readonly functions = new Map<string, ShellFunction>();
  private readonly visited: string[] = [];

  constructor(
    readonly walk: Walk,
    public cwd: string,
    private readonly parent?: Frame,
  ) {}

  child(): Frame {
    return new Frame(this.walk, this.cwd, this);
  }

  get(name: string): string[] | undefined {
    return this.variables.get(name) ?? this.parent?.get(name) ?? this.wellKnown(name);
  }

  set(name: string, values: string[]): void {
    this.variables.set(name, values);
  }

  define(name: string, body: ShellFunction): void {
    this.functions.set(name, body);
  }

  functionNamed(name: string): ShellFunction | undefined {
    return this.functions.get(name) ?? this.parent?.functionNamed(name);
  }

  enter(folder: string): void {
    this.visited.push(this.cwd);
    this.cwd = resolvePath(folder, this.cwd, this.walk.places.home);
  }

  goBack(): void {
    this.cwd = this.visited.pop() ?? `/${OUTPUT}`;
  }

  /** Runs a step that may or may not happen: whatever it changes is uncertain afterwards. */
  maybe(step: (branch: Frame) => string): string {
    const branch = this.child();
    const output = step(branch);
    for (const [name, values] of branch.variables) {
      const before = this.get(name);
      this.set(name, before === undefined || before.join() === values.join() ? values : [OUTPUT + values.join('')]);
    }
    for (const [name, body] of branch.functions) this.define(name, body);
    if (branch.cwd !== this.cwd) this.cwd = `/${OUTPUT}`;
    return output;
  }

  private wellKnown(name: string): string[] | undefined {
    if (this.parent) return undefined;
    const value = USUAL_VALUES.find(([names]) => names.includes(` ${name.toUpperCase()} `))?.[1];
    return value === undefined ? undefined : [value.replace('~', () => this.walk.places.home)];
  }
}

const USUAL_VALUES: [names: string, value: string][] = [
  [' HOME USERPROFILE HOMEPATH ', '~'],
  [' TMPDIR TEMP TMP RUNNER_TEMP ', '/tmp/'],
  [' XDG_CONFIG_HOME ', '~/.config'],
  [' XDG_CACHE_HOME ', '~/.cache'],
  [' APPDATA ', '~/AppData/Roaming'],
  [' LOCALAPPDATA ', '~/AppData/Local'],
  [' WINDIR SYSTEMROOT ', '/c/Windows'],
  [' PROGRAMFILES ', '/c/Program Files'],
  [' SHELL ', '/bin/sh'],
  [' $ RANDOM ', '1'],
];
