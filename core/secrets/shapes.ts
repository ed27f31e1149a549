// Secrets that are known by their looks, wherever they stand.
import { type Finding, matchAt, nextIndex, type Span } from './finding';
import { lintSecrets } from './secretlint';

/** What secretlint lacks. It also wants exact lengths, so the commonest tokens are repeated here for their cut-off and newer forms. */
const SHAPES: readonly (readonly [keyword: RegExp, shape: RegExp])[] = [
  [/sk-/, /(?<![\w-])sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{16,}|[A-Za-z0-9]{20,})/g],
  [/gh[pousr]_|github_pat_/, /(?<![A-Za-z0-9])(?:gh[pousr]_[A-Za-z0-9]{16}|github_pat_\w{16})\w*/g],
  [/k_(?:live|test)_|whsec_/, /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}/g],
  [/A[KS]IA/, /\bA[KS]IA[A-Z0-9]{16}\b/g],
  [/AIza|ya29\.|GOCSPX-/, /\b(?:AIza|ya29\.|GOCSPX-)[\w-]{24}[\w.-]*(?<!\.)/g],
  // TaskBell's own key link.
  [/#k\./, /(?<=#k\.)[\w-]+\.[\w-]+\.[\w-]{43}/g],
  [/tk_/, /\btk_[a-z0-9]{29}\b/g],
  [/eyJ/, /(?<![A-Za-z0-9-]|[\w-]{64})eyJ[\w-]{8,}\.(?:eyJ[\w-]*|[\w-]*\.[\w-]+)(?:\.[\w-]+){0,3}/g],
  [
    /pypi-|xai-|pplx-|tskey-|gl[a-z]+-/,
    /\b(?:pypi-AgE|xai-(?=[A-Za-z0-9]{40})|pplx-(?=\w{40})|tskey-[a-z]{3,8}-|gl(?:rt|dt|ptt|cbt)-)[\w-]{20,}/g,
  ],
  [
    /_v1_|sbp_|sb_secret_|sntry|pscale_|nfp_|r8_/,
    /\b(?:do[por]_v1|sbp|sb_secret|sntry[su]|pscale_(?:pw|tkn)|nfp|r8)_[\w-]{28,}/g,
  ],
  [/AGE-SECRET-KEY-/, /AGE-SECRET-KEY-1[A-Z0-9]{20,}/g],
  [/:AA/, /(?<=\d{8}:)AA[\w-]{32,}/g],
  [/hooks\.slack\.com/, /(?<=hooks\.slack\.com\/(?:services|workflows|triggers)\/)[\w/]{12,}/g],
  [/\/api\/webhooks\//, /(?<=discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/)[\w-]{12,}/g],
  [/webhook\.office\.com|hooks\.zapier\.com/, /(?<=office\.com\/webhookb2\/|zapier\.com\/hooks\/catch\/)[\w@/-]{12,}/g],
];

export function findShapes(text: string): Finding[] {
  const spans = findPrivateKeys(text);
  if (/[\w./+-]{20}/.test(text)) {
    // A token may follow an escape, as in JSON or a URL, and must still start a word.
    const plain = text.replace(/\\[nrt]|%[0-9A-F]{2}|\x1b\[[\d;]{0,20}m/g, (escape) => ' '.repeat(escape.length));
    for (const [keyword, shape] of SHAPES) {
      if (!keyword.test(plain)) continue;
      for (const { index, 0: token } of plain.matchAll(shape)) spans.push({ start: index, end: index + token.length });
    }
    // With no `:` or `=` in sight, secretlint reports tokens alone, not the URL or the line around them.
    if (hasRandomWord(plain)) for (const span of lintSecrets(plain.replace(/[:=]/g, ' '))) spans.push(span);
  }
  return spans.map((span) => ({ ...span, evidence: 'shape' }));
}

/** Spares ordinary paths, names, hashes and UUIDs the cost of loading secretlint, whose tokens all have a prefix. */
function hasRandomWord(text: string): boolean {
  for (const [word] of text.matchAll(/[A-Za-z][_.-][\w+-]{16,}|dapi\w{32}|glc_|ops_ey/g)) {
    if (!/^(?:[a-z_.-]+|[A-Z_]+|[\da-f-]+)$/.test(word) || /^(?:glc_|ops_ey)/.test(word)) return true;
  }
  return false;
}

const KEY_MARK = /-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_LINE =
  /[\s"',+\\-]{0,80}(?:[A-Za-z0-9+/=\\]{16,}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\v]*|[A-Za-z0-9+/=]+(?=\u2026|\.\.\.|["']?\s*$))/y;

/** A key may have lost its end or its beginning to a cut; then the lines that look like a key's are taken. */
function findPrivateKeys(text: string): Span[] {
  if (!text.includes('PRIVATE KEY')) return [];
  const marks = [...text.matchAll(KEY_MARK)];
  const spans: Span[] = [];
  for (const [at, mark] of marks.entries()) {
    const [before, after] = [marks[at - 1], marks[at + 1]];
    const start = mark.index + mark[0].length;
    if (mark[1] === 'BEGIN') {
      const body = text.slice(start, after?.index);
      const whole = after?.[1] === 'END' && /[A-Za-z0-9+/]{16}/.test(body);
      spans.push({ start, end: start + (whole ? body.length : keyLinesLength(body)) });
    } else if (before?.[1] !== 'BEGIN') {
      const from = before ? before.index + before[0].length : 0;
      const tail = /(?<![A-Za-z0-9+/=])[A-Za-z0-9+/=]{40}/g;
      const first = from + nextIndex(text.slice(from, mark.index), tail, 0);
      const cutLine = /^[A-Za-z0-9+/=\u2026]+\s*$/.test(text.slice(from, first));
      spans.push({ start: cutLine ? from : first, end: mark.index });
    }
  }
  return spans.map((span) => trimmed(text, span)).filter(({ start, end }) => start < end);
}

function keyLinesLength(body: string): number {
  let length = 0;
  for (let line = matchAt(body, KEY_LINE, 0); line; line = matchAt(body, KEY_LINE, length)) length += line.length;
  return length;
}

function trimmed(text: string, { start, end }: Span): Span {
  const body = text.slice(start, end);
  return { start: end - body.trimStart().length, end: start + body.trimEnd().length };
}
