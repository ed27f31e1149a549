// Secrets that are known by what stands before them: a name, a flag, a header, a URL's user.
import { type Finding, matchAt, nextIndex, WORD_BREAK } from './finding';
import { isSecretName } from './names';
import { isCall, isCode, isLiteral, readValue, type Value, valueOf } from './values';

type Read = Value & Partial<Finding>;

export interface Rule {
  /** Cheap, and spares most texts the compiling of `lead`. */
  keyword: RegExp;
  /** Global; ends where the value starts. */
  lead: RegExp;
  /** Undefined if this lead announces no secret. By default, the value that follows. */
  read?: (text: string, at: number, lead: RegExpExecArray) => Read | undefined;
}

const SECRET_WORD = /pass|pw|secret|token|credential|key|auth|[_-]pat\b/i;

export const PLACES: readonly Rule[] = [
  {
    keyword: SECRET_WORD,
    lead: /(?<![\w.-])([\w.-]+)(?:\\{0,3}["']\]?)?([ \t]{0,40}(?::=|=>|[?+]?=(?!=)|:(?![:/\v]))[ \t]{0,40})\v?/g,
    read: assigned,
  },
  { keyword: SECRET_WORD, lead: /(?<![^\s"'[])(--?[A-Za-z][\w-]+)(?:[ \t]+|\v|["'], ?)(?![-<>|&])/g, read: flagged },
  {
    keyword: SECRET_WORD,
    lead: /\b(?:(?:configure|config|secrets?|env)[ \v]+(?:set|add|put)|setx|ENV|SetEnvironmentVariable\(?)[ \v]*["']?([\w./:@-]{1,200})["']?,?(?:[ \v]+|(?<=,))(?!-)/g,
    read: named,
  },
  { keyword: SECRET_WORD, lead: /\bname"?: ?"?([\w.-]{1,200})"?,?\s{1,80}(?:[+-] +)?"?value"?: ?/g, read: named },
  // A name in bold, as code or in colour: `**Password:** …`.
  {
    keyword: SECRET_WORD,
    lead: /(?<![\w.-])([\w.-]{1,200})(?:(?:\*\*|`|\x1b\[[\d;]{0,20}m){1,2}(?:: |=)|:\*\* )/g,
    read: decorated,
  },
  // A row of a Markdown table, whose second cell is one word: `| password | … |`.
  {
    keyword: SECRET_WORD,
    lead: /\| {1,80}[*`]{0,2}([\w.-]{1,200})[*`]{0,2} {1,80}\| {1,80}(?=[^\s|]{6,400} {1,200}\|)/g,
    read: cell,
  },
  { keyword: /<\//, lead: /<([\w.-]{1,80})>(?=[^<\n]{1,500}<\/)/g, read: element },
  {
    keyword: /[?&](?:key|sig|auth|code|pass|x-)/i,
    lead: /[?&](?:key|sig|auth|code|pass|x-(?:amz|goog)-signature)=(?=[^\s&"']{8})/gi,
  },
  { keyword: /:\/\//, lead: /:\/\/[^\s\0:/"']{0,200}:(?!\d{1,5}(?:[/?#\s"']|$))/g, read: urlPassword },
  {
    keyword: /:\/\//,
    lead: /:\/\/(?=[\w-]{20,400}(?::x-oauth-basic|:)?@)/g,
    read: (text, at) => valueOf(text, at, nextIndex(text, /[:@]/g, at), true),
  },
  {
    keyword: /authorization/i,
    lead: /authorization\\?["']?\]?[ \t]?[:=,][ \t\v]{0,8}\\?["'`]?((?:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|digest|oauth|ssws)[ \t]+)?/gi,
    read: (text, at, lead) =>
      unlessWord(
        readValue(text, at),
        !lead[0].includes(',') && (lead[1] !== undefined || /[\v"']/.test(text.charAt(lead.index - 1))),
      ),
  },
  {
    keyword: /bearer/i,
    lead: /\bbearer[ \v](?=[\w.~+/-]{12})/gi,
    read: (text, at) => unlessWord(readValue(text, at), false),
  },
  { keyword: /cookie/i, lead: /(?:\bcookie["']?: ?["']?|--cookie[ =\v]\v?["']?)(?=[\w.-]{1,80}=)/gi, read: cookies },
  {
    keyword: /password|identified/i,
    lead: /\b(?:password(?: for \S{1,80} ?=)?|identified(?: with \w{1,40})? (?:by|as))[ (]{1,4}(?=\\?['"][^\s'"])/gi,
  },
  {
    keyword: / is\b/,
    lead: /\b(?:password|passphrase|api key|token|secret) is:? (?=["'`]?(?=\S{0,40}\d)(?=\S{0,40}[a-z])[^\s"'`]{6})/gi,
  },
  { keyword: /machine /, lead: /\blogin \S{1,200}\s{1,20}password /g },
];

/** Each value is read once and then skipped, which keeps the cost linear. */
export function findByRule(text: string, { keyword, lead, read = readValue }: Rule): Finding[] {
  if (!keyword.test(text)) return [];
  const findings: Finding[] = [];
  lead.lastIndex = 0;
  for (let match = lead.exec(text); match; match = lead.exec(text)) {
    const value: Read | undefined = read(text, lead.lastIndex, match);
    if (!value) continue;
    if (isLiteral(value)) findings.push({ evidence: 'place', ...value });
    // A short value that is no secret, such as a substitution, may still hold one.
    if (isLiteral(value) || value.text.length > 200) lead.lastIndex = Math.max(lead.lastIndex, value.end);
  }
  return findings;
}

/** The same stretch of text, as nothing to mask. */
function harmless(value: Value): Value {
  return { ...value, text: value.text.length > 200 ? ' '.repeat(201) : '' };
}

function named(text: string, at: number, [, name = '']: RegExpExecArray): Value | undefined {
  return isSecretName(name) ? readValue(text, at) : undefined;
}

function assigned(text: string, at: number, lead: RegExpExecArray): Read | undefined {
  const [, name = '', operator = ''] = lead;
  // `x-access-token:…@host` is a URL's user and password, and `${TOKEN:-…}` has its value after the operator.
  if (operator === ':' && matchAt(text, /(?<=\/\/|\$\{|:)/y, lead.index) !== undefined) return undefined;
  if (operator.trimEnd() === '=' && operator !== '=') return undefined;
  const block = operator.startsWith(':') ? matchAt(text, /[|>][+-]?\r?\n[+-]?[ \t]+/y, at) : undefined;
  const value = named(text, at + (block?.length ?? 0), lead);
  if (!value) return undefined;
  if (isCall(value) || (operator !== '=' && isCode(value)) || (/token$/i.test(name) && /^\d{1,6}$/.test(value.text)))
    return harmless(value);
  if (value.delimited || operator === '=') return value;
  // `token:rotate2` may be the name of a task.
  if (operator === ':') return { ...unlessWord(value, false), evidence: 'guess' };
  // At the start of a line it is YAML or an INI file, where the value is the rest of the line. Elsewhere it may be prose.
  const startsLine = matchAt(text, /(?<=(?:^|\n)[ \t+>-]{0,40})(?![A-Z][a-z]+:)/y, lead.index) !== undefined;
  if (!startsLine) return unlessWord(value, text[lead.index - 1] === WORD_BREAK && name.includes('-'));
  const line = valueOf(text, value.start, nextIndex(text, /[\r\n\v\0]| #/g, value.start), false);
  return /^[A-Za-z_.]+[,;]$/.test(line.text) ? undefined : { ...value, ...line };
}

function decorated(text: string, at: number, lead: RegExpExecArray): Read | undefined {
  const value = named(text, at, lead);
  return value && { ...unlessWord(value, value.delimited), evidence: 'guess' };
}

/** A heading, or the default in a table of settings, is a plain word. */
function cell(text: string, at: number, lead: RegExpExecArray): Read | undefined {
  const value = named(text, at, lead);
  return value && { ...unlessWord(value, false), evidence: 'guess' };
}

function flagged(text: string, at: number, lead: RegExpExecArray): Value | undefined {
  const flag = lead[1] ?? '';
  if (/^(?:-pass(?:in|out)?|--pass|--auth)$/.test(flag))
    return readValue(text, at + (matchAt(text, /pass:/y, at)?.length ?? 0));
  if (!isSecretName(flag)) return undefined;
  const value = readValue(text, at);
  const isProse = !value.delimited && /^(?:flag|option|argument|is|to|and|or|for|in|with|on|when|if)$/.test(value.text);
  return isProse || value.text.startsWith('id=') ? harmless(value) : value;
}

/** A plain word after `token:` is prose or a variable, unless something else vouches for it. */
function unlessWord(value: Value, vouched: boolean): Value {
  return !vouched && /^(?:[A-Z]?[a-z_-]+(?:[A-Z][a-z]+){0,3}|[A-Z_]+)[?!:]?$|^\W{1,3}$/.test(value.text)
    ? harmless(value)
    : value;
}

function element(text: string, at: number, [, name = '']: RegExpExecArray): Value | undefined {
  return isSecretName(name) ? valueOf(text, at, nextIndex(text, /</g, at), true) : undefined;
}

/** People leave `@`, `/` and `#` unescaped in passwords, so the last `@` before the host ends it. */
function urlPassword(text: string, at: number): Read | undefined {
  const password = matchAt(text, /[^\s\0/"]{1,4000}(?=@)|(?:(?!:\/\/)[^\s\0@"]){1,100}(?=@)/y, at);
  if (password === undefined) return undefined;
  return { ...valueOf(text, at, at + password.length, true), evidence: /[/?#\\]/.test(password) ? 'guess' : 'place' };
}

function cookies(text: string, at: number): Value {
  return valueOf(text, at, nextIndex(text, /[\r\n\v\0]|\\?["'](?![\w;])/g, at), true);
}
