import { isEventKey, isKeyName, type KeyName } from './keys';

/** What a mistyped line looks like, for the keys whose default is weaker or more public than what was meant. */
const RESEMBLANCES: [KeyName, RegExp][] = [
  ['NTFY_SERVER', /^\W*(n[ft]+y.*(:\/\/|\.[a-z])|\w*[\W_]?server|https?:\/\/)/i],
  ['NTFY_TOPIC', /^\W*\w*[\W_]?topic/i],
  ['GATE_ALL', /^\W*\w*[\W_]?gate[\W_]?(al|every)/i],
  ['APPROVALS', /^\W*\w*[\W_]?ap+rov/i],
  ['ENCRYPT', /^\W*\w*[\W_]?crypt/i],
];
const ASSIGNMENT = /^(?:EXPORT\s+)?([\w.-]+)(?:\s*=|:\s)(.*)/;
/** A line's key is at its start, and the patterns are not linear. */
const LOOKED_AT = 200;

/**
 * The parser passes over what it cannot read, such as `GATE_ALL 1`. This finds the keys that such lines were meant
 * to set, each with its line's number. `saved` is what the parser found.
 */
export function misreadKeys(text: string, saved: Record<string, string>): Map<string, number> {
  const misread = new Map<string, number>();
  for (const [index, whole] of text.split(/\r\n?|\n/).entries()) {
    const line = whole.trim().slice(0, LOOKED_AT).replace(/#.*/, '');
    // Other formats' comments do what they were meant to.
    const name = /^(;|\/\/|$)/.test(line) ? undefined : missedKey(line, saved);
    if (name) misread.set(name, index + 1);
  }
  return misread;
}

function missedKey(line: string, saved: Record<string, string>): string | undefined {
  const [, first = '', value = ''] = ASSIGNMENT.exec(line.toUpperCase()) ?? [];
  if (isEventKey(first) && first in saved) return undefined;
  if (isKeyName(first) && first in saved) return value.match(/(?<=[\s;,])\w+(?==)/g)?.find(isKeyName);
  const named = line.toUpperCase().replaceAll('-', '_').split(/\W+/, 3).find(isKeyName);
  return named ?? RESEMBLANCES.find(([name, pattern]) => !saved[name] && pattern.test(line))?.[0];
}
