// Where a value ends, and whether it is a secret or only stands for one.
import { matchAt, nextIndex, type Span, WORD_BREAK } from './finding';

export interface Value extends Span {
  text: string;
  /** Quotes or the shell's own word mark its end. */
  delimited: boolean;
}

/** White space or a closing quote, a line break as JSON writes it, or the next field of a query or a connection string. */
const BARE_END = /[\s\0]|\\*["'`](?![\w!@#$%^*+=~-])|\\[nr]|[&;,](?=[\w.-]{1,40}(?: \w{1,20})?=)|&&|\|\|/g;

/** The value that starts at `at`, without its quotes. */
export function readValue(text: string, at: number): Value {
  if (text[at - 1] === WORD_BREAK || matchAt(text, /(?<=\v-\w)/y, at) !== undefined) {
    return valueOf(text, at, nextIndex(text, /[\v\0]/g, at), true);
  }
  const quote = matchAt(text, /"""|\\{0,3}["'`]/y, at);
  if (quote) return valueOf(text, at + quote.length, closingQuote(text, at + quote.length, quote), true);
  let end = nextIndex(text, BARE_END, at);
  while (end > at && /[,;.)}\]]/.test(text.charAt(end - 1))) end--;
  return valueOf(text, at, end, false);
}

export function valueOf(text: string, start: number, end: number, delimited: boolean): Value {
  return { start, end, text: text.slice(start, end), delimited };
}

/** A quote that is not closed on its line ends there. */
function closingQuote(text: string, from: number, quote: string): number {
  for (let at = from; at < text.length; at++) {
    if (text.startsWith(quote, at)) {
      // SQL, YAML and PowerShell double a quote to escape it.
      if (quote !== "'" || text[at + 1] !== quote) return at;
      at++;
    } else if (text[at] === '\\' && quote.length === 1) at++;
    else if (/[\v\0]/.test(text.charAt(at)) || (quote !== '"""' && /[\r\n]/.test(text.charAt(at)))) return at;
  }
  return text.length;
}

const REFERENCE =
  /^(?:\$[({]|\{\{|\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_]{0,40}(?:[pP]ass|[tT]oken|[sS]ecret|[kK]ey|[aA]uth|pw)[A-Za-z_]*|env:\w+|\d)$|%\w+%$|<[\w -]+>?$|\{\w*\}?$|(?:process\.env|os\.environ|secrets|var)[.[]|op:\/\/|\u2039masked\u203a)/;
const NOTHING = /^(?:[\ufffc\s*.\u2026:=-]*|true|false|null|none|nil|undefined|yes|no|on|off|[01]|x{3,})$/i;
const PATH = /^(?:~|\.{1,2}|\ufffc)\/|^[A-Z]:\\|^\/(?:[a-z\d_.-]*$|(?:home|Users|etc|run|var|tmp|opt|root|usr|mnt)\/)/;

/** False for what only points at a secret, such as `$TOKEN`, `<password>` or a file's path. */
export function isLiteral({ text }: Value): boolean {
  return !REFERENCE.test(text) && !NOTHING.test(text) && !PATH.test(text);
}

/** A call, as on the right of `token = …` in source code, or what follows a string that ends in `token:`. */
export function isCall({ text, delimited }: Value): boolean {
  return delimited ? /^(?:, |\);?$|\s\+ )/.test(text) : /^[A-Za-z_][A-Za-z_.]*[([](?:$|["'`A-Za-z_./]\D*$)/.test(text);
}

/** A member, a type or a keyword. A password can look the same, so this is asked only where spaces suggest source code. */
export function isCode({ text, delimited }: Value): boolean {
  return (
    !delimited &&
    /^(?:[a-z_]+(?:\??\.[A-Za-z_]+)+!?$|[[{(]|[A-Z][A-Za-z]+[<[]|(?:string|str|number|int|bool|boolean|any|await|new|required|write|read)$)/.test(
      text,
    )
  );
}
