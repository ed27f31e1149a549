import type { ApprovalBody } from '../requests/request';
import { isApprovable, type Setting, settingsOf, usesIn } from './approvable';
import { bashCalls } from './bash-calls';
import { findSecrets, mayHoldSecret } from './find';
import { CALL_BREAK, type Finding, type Span, WORD_BREAK } from './finding';
import { powerShellCalls } from './powershell-calls';
import type { Call, Word } from './words';

const MASK = '‹masked›';
/** A longer command cannot be approved from the phone anyway, so it is read as plain text. */
const MAX_PARSED = 32 * 1024;

/** Prose, context, diffs and output as they may leave the machine. Mask before cutting: half a secret is harder to know. */
export function maskText(text: string): string {
  return cover(text, findSecrets(text), (shown) => shown);
}

/** A command as it may leave the machine. With `deskOnly`, no Approve button may stand beside `text`. */
export function maskCommand(command: string, shell: 'bash' | 'powershell'): { text: string; deskOnly: boolean } {
  const { spans, approvable } = secretsIn(command, shell);
  return {
    // A mask that the command brought along is spelled out, so each one that is shown is ours.
    text: cover(command, spans, (shown) => shown.replaceAll(MASK, '⟨U+2039⟩masked⟨U+203A⟩')),
    deskOnly: !approvable || command.includes(MASK),
  };
}

/** The gate's reason names paths, which may be made of a secret that only its place in the command gives away. */
export function maskReason({ reason, command, shell }: ApprovalBody): string {
  const pieces = secretsIn(command, shell)
    .spans.flatMap(({ start, end }) => command.slice(start, end).split(/[\s/\\]/))
    .filter((piece) => piece.length > 2);
  // What is left of a path that was cut short may be the end of a secret.
  const isSecret = (word: string): boolean =>
    pieces.some((piece) => word.includes(piece) || (word.startsWith('…') && word.length > 1));
  return maskText(reason.replace(/[^\s/]+/g, (word) => (isSecret(word) ? MASK : word)));
}

function secretsIn(command: string, shell: 'bash' | 'powershell'): { spans: Span[]; approvable: boolean } {
  if (!mayHoldSecret(command)) return { spans: [], approvable: true };
  const readCalls = shell === 'bash' ? bashCalls : powerShellCalls;
  const calls = command.length <= MAX_PARSED ? readCalls(command) : undefined;
  if (!calls) {
    const spans = findSecrets(command);
    return { spans, approvable: spans.length === 0 };
  }
  const { text, origins, owners } = unquoted(calls);
  const findings = withoutEchoes(findSecrets(text));
  if (findings.length === 0) return { spans: [], approvable: true };
  const uses = usesIn(command, calls, shell === 'powershell');
  const spans: Span[] = [];
  let approvable = true;
  for (const finding of findings) {
    const pieces = literalSpans(origins.slice(finding.start, finding.end));
    if (pieces.length === 0) continue;
    for (const piece of pieces) spans.push(piece);
    const owner = owners[finding.start];
    const hidden = text.slice(finding.start, finding.end);
    approvable &&=
      owner !== undefined &&
      owner === owners[finding.end - 1] &&
      isApprovable({ finding, text: hidden, ...owner }, uses);
  }
  return { spans, approvable };
}

interface Unquoted {
  text: string;
  /** For each character, its index in the command or -1, and its word. */
  origins: number[];
  owners: ({ word: Word; setting: Setting } | undefined)[];
}

/** The calls as one text for the rules to read, with no quotes, escapes or operators left. */
function unquoted(calls: Call[]): Unquoted {
  const parts: string[] = [];
  const origins: Unquoted['origins'] = [];
  const owners: Unquoted['owners'] = [];
  const addBreak = (mark: string): void => {
    parts.push(mark);
    origins.push(-1);
    owners.push(undefined);
  };
  for (const call of calls) {
    for (const [at, setting] of settingsOf(call).entries()) {
      const word = call[at];
      if (!word) continue;
      const owner = { word, setting };
      const isPair =
        word.isPair ||
        /^(?:--env|--build-arg|export|env)$/.test(call[at - 1]?.text ?? '') ||
        (call[at - 1]?.text === '-e' && /^[A-Z_]+=/.test(word.text));
      const split = isPair ? word.text.indexOf('=') + 1 : 0;
      for (const [from, to] of split > 0 ? [[0, split], [split]] : [[0]]) {
        addBreak(WORD_BREAK);
        parts.push(word.text.slice(from, to));
        for (const origin of word.origins.slice(from, to)) {
          origins.push(origin);
          owners.push(owner);
        }
      }
    }
    addBreak(CALL_BREAK);
  }
  return { text: parts.join(''), origins, owners };
}

/** Drops each finding that lies within another. Of two alike, the one with a name before it stays. */
function withoutEchoes(findings: Finding[]): Finding[] {
  let reach = 0;
  return findings
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ end }) => {
      const isNew = end > reach;
      reach = Math.max(reach, end);
      return isNew;
    });
}

/** Runs of neighbouring characters. The quotes, escapes and expansions between them stay in sight. */
function literalSpans(origins: number[]): Span[] {
  const spans: Span[] = [];
  for (const origin of origins) {
    const last = spans.at(-1);
    if (last?.end === origin) last.end++;
    else if (origin >= 0) spans.push({ start: origin, end: origin + 1 });
  }
  return spans;
}

function cover(text: string, spans: Span[], show: (text: string) => string): string {
  const parts: string[] = [];
  let reach = 0;
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    if (start > reach || parts.length === 0) parts.push(show(text.slice(reach, start)), MASK);
    reach = Math.max(reach, end);
  }
  return parts.join('') + show(text.slice(reach));
}
