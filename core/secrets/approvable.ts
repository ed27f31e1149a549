// Decides whether a person who sees a mask in place of some text still sees all that the command does.
import { visibleCommand } from '../text';
import { EXPANSION, type Finding } from './finding';
import type { Call, Word } from './words';

/** They run their arguments or their input as code. */
const RUNNER =
  /^(?:eval|ssh|su|runuser|watch|xargs|parallel|trap|alias|source|at|crontab|tmux|screen|expect|[gm]?awk|sed|iex|invoke-expression|invoke-command|start-process|cmd|pwsh|powershell|wsl)$/;
const INTERPRETER = /^(?:(?:ba|z|da|k|fi|a|c|tc)?sh|python[\d.]*|node|deno|bun|perl|ruby|php|lua|osascript)$/;
const INLINE_CODE = /^(?:-[a-z]{0,4}[cepr]|--eval|--print|eval)$/i;
/** They take no secrets: each argument is a target, or becomes a variable. */
const TAKES_TARGETS =
  /^(?:rm|rmdir|unlink|shred|trash|mv|cp|ln|dd|truncate|tee|find|chmod|chown|kill|pkill|killall|mkfs.*|cd|pushd|set|del|erase|rd|ri|(?:remove|move|clear|set)-(?:item|content|location))$/;
/** Some later word is the program. */
const WRAPPER =
  /^(?:sudo|doas|env|nohup|time|timeout|nice|ionice|exec|command|builtin|busybox|setsid|stdbuf|chroot|flock|git|run)$/;
const DELETES = /^-{0,2}(?:rm|rb|del|delete|destroy|drop|remove|purge|revoke|d|xdelete)(?:$|-)/;
/** Their arguments hold spaces without being shell scripts. */
const TAKES_PROSE = /^(?:curl|wget|psql|mysql|mariadb|sqlcmd|invoke-(?:restmethod|webrequest)|irm|iwr)$/;

/** What the words before a secret make of it. */
export interface Setting {
  runs: boolean;
  wrapped: boolean;
  prints: boolean;
  takesProse: boolean;
  deletes: boolean;
  /** Its subject is secrets or tokens themselves, so one of them may be its target. */
  managesSecrets: boolean;
}

/** One setting for each word of a call. */
export function settingsOf(call: Call): Setting[] {
  const names = call.map(programName);
  let setting: Setting = {
    runs: false,
    wrapped: false,
    prints: false,
    takesProse: false,
    deletes: names.some((name) => DELETES.test(name)),
    managesSecrets: names.some((name) => /^(?:[a-z]+-)*(?:secret|token|key|credential)s?$/.test(name)),
  };
  let interprets = false;
  let isFirst = true;
  return call.map((word, at) => {
    const before = setting;
    if (word.role === 'assignment') return before;
    const name = names[at] ?? '';
    const mayBeProgram = isFirst || before.wrapped;
    // `-cCODE` holds its code itself.
    const inline = interprets && /^(?:-[cepr].|--(?:eval|print)=)/.test(word.text);
    setting = {
      ...before,
      runs:
        before.runs ||
        RUNNER.test(name) ||
        (interprets && INLINE_CODE.test(word.text)) ||
        (mayBeProgram && TAKES_TARGETS.test(name)) ||
        (isFirst && word.text.includes(EXPANSION)) ||
        (word.text === '--' && before.deletes),
      wrapped: before.wrapped || WRAPPER.test(name) || name === '--',
      prints: before.prints || /^(?:echo|printf|yes|write-(?:output|host))$/.test(name),
      takesProse: before.takesProse || (mayBeProgram && TAKES_PROSE.test(name)),
    };
    interprets ||= INTERPRETER.test(name);
    isFirst = false;
    return inline ? { ...before, runs: true } : before;
  });
}

function programName({ text }: Word): string {
  return text.length > 200 ? '' : text.toLowerCase().replace(/^.*[/\\]|\.exe$/g, '');
}

/** What the command as a whole could do with a value. */
export interface Uses {
  /** Whether a variable is named other than to be assigned. */
  reads: (variable: string) => boolean;
  /** It reaches variables or arguments without naming them. */
  indirect: boolean;
  /** Something in it could run, or act on, what another part prints. */
  consumes: boolean;
}

export function usesIn(command: string, calls: Call[], ignoresCase: boolean): Uses {
  const mentions = new Map<string, number>();
  const keyOf = (name: string): string => (ignoresCase ? name.toLowerCase() : name);
  const count = (name: string, by: number): unknown => mentions.set(keyOf(name), (mentions.get(keyOf(name)) ?? 0) + by);
  for (const [name] of command.matchAll(/\w+/g)) count(name, 1);
  // A nested script may spell a name across quotes.
  for (const [name] of command.matchAll(/(?<!\w)\w+(?:["'\\]+\w+)+/g)) count(name.replace(/\W/g, ''), 1);
  for (const word of calls.flat()) if (word.role !== 'other') count(variableOf(word), -1);
  const programs = calls.flatMap((call) => call.map(programName));
  return {
    reads: (variable) => (mentions.get(keyOf(variable)) ?? 0) > 0,
    indirect:
      /\$\{?[_\d@*]\B|\$\{?[_\d]\b|\$\{[!(]|\$args|(?<![\w-])(?:eval|printenv|iex|invoke-expression|get-variable)\b|\b(?:env|set)\s*[|)`]|\benv:(?!\w+\s*=)\w*[*?]/i.test(
        command,
      ),
    consumes: programs.some(
      (name) => RUNNER.test(name) || INTERPRETER.test(name) || /^(?:read|mapfile|\.)$|\.(?:sh|ps1)$/.test(name),
    ),
  };
}

function variableOf({ text }: Word): string {
  return /^(\w{1,200})=/.exec(text)?.[1] ?? '';
}

export interface Hidden {
  finding: Finding;
  /** The text that the mask covers. */
  text: string;
  word: Word;
  setting: Setting;
}

export function isApprovable({ finding, text, word, setting }: Hidden, uses: Uses): boolean {
  if (word.role === 'other' || finding.evidence === 'guess' || uses.indirect || !isInert(text)) return false;
  if (
    setting.runs ||
    (setting.deletes && setting.managesSecrets && word.role === 'argument') ||
    (setting.prints && uses.consumes)
  )
    return false;
  if ((word.isPair || setting.prints) && uses.reads(variableOf(word))) return false;
  // With no name before it, it could as well be a program or what is being deleted.
  if (finding.evidence === 'shape' && !word.isPair && (setting.wrapped || setting.deletes)) return false;
  // In `WHERE token=token` the hidden part decides which rows go.
  if (/\bwhere\b/i.test(word.text)) return false;
  return setting.takesProse || !mayBeScript(word.text);
}

/** Harmless even if some program did hand it to a shell, and no path. A list of cookies has separators of its own. */
function isInert(text: string): boolean {
  return (
    !/[\s;|&<>`\\]|\$[({]|^[/~!*-]|\.\.\/|,[\w.-]+=.|^\.+$/.test(text.replace(/; (?=[\w.-]+=[^\s;])/g, '')) &&
    visibleCommand(text) === text
  );
}

/** Any program may run an argument, so one that reads like a command line counts as one. A header or JSON does not. */
function mayBeScript(text: string): boolean {
  return (
    text.length > 8192 ||
    text.startsWith('alias.') ||
    (/[\s;|`]/.test(text) && !/^(?:[\w.-]+=)?(?:[\w-]+: |\{\s*"|(?:Bearer|Basic) \S+$)/.test(text))
  );
}
