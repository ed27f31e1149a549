// Flags and arguments that hold a secret only for certain programs: `-p` is a password to mysql, and not to mkdir.
import { type Finding, nextIndex, WORD_BREAK } from './finding';
import { findByRule, type Rule } from './places';
import { readValue, type Value, valueOf } from './values';

/** Each `keyword` is global and finds the program; `lead` is then sought in the rest of that call. */
export const PROGRAMS: readonly Rule[] = [
  { keyword: /\b(?:mysql|mariadb)[\w-]{0,12}|\b7za?\b/g, lead: /\s-p(?!\s|\d+:\d)/g },
  { keyword: /\bsshpass\b/g, lead: /^(?:\s-[^p\s]\S{0,80}){0,4}\s-p\s?/g },
  {
    keyword:
      /\b(?:docker|podman|nerdctl|buildah|skopeo|oras|registry|az|oc|cf)\slogin\b|\bmongo(?:sh|dump|restore|export|import)?(?=\s-|\s\S{1,200}\s-)/g,
    lead: /\s-p(?:=\v?|\s)?(?!-|\s|\d+:\d)/g,
  },
  { keyword: /\b(?:redis|valkey)-cli\b/g, lead: /\s(?:-a|AUTH)\s/g },
  { keyword: /\b(?:sqlcmd|bcp|mosquitto_[ps]ub|unzip|zip)\b/g, lead: /\s-P\s?/g },
  { keyword: /\bldap(?:search|add|modify|delete)\b/g, lead: /\s-w\s?/g },
  { keyword: /\bhtpasswd\b/g, lead: /^\s-[A-Za-z]{0,4}b[A-Za-z]{0,4}(?:\s[^\s>|;]{1,200}){1,2}\s(?![\s>|;])/g },
  { keyword: /\btwine\b/g, lead: /\s-p\s/g },
  { keyword: /\bkeytool\b/g, lead: /\s-(?:src|dest)?(?:store|key)pass\s/g },
  { keyword: /\bcurl\b/g, lead: /\s(?:-[A-Za-z]{0,6}[uU]\s?|--(?:proxy-)?user(?:=\v?|\s))/g, read: afterUser },
  { keyword: /\bcurl\b/g, lead: /\s-b\s(?=["']?[\w.-]{1,80}=)/g },
  { keyword: /\b(?:https?|xh)(?=\s)/g, lead: /\s-a\s/g, read: afterUser },
  { keyword: /\bgh\ssecret\sset\b/g, lead: /\s(?:-b\s?|--body(?:=\v?|\s))/g },
  { keyword: /\bkeyvault\ssecret\sset\b|\bssm\sput-parameter\b/g, lead: /\s--value(?:=\v?|\s)/g },
  { keyword: /\bcreate\ssecret\b/g, lead: /\s--from-literal[=\s]\v?["']?[\w.-]{1,200}=/g },
  { keyword: /\bvault\slogin\b/g, lead: /^\s(?![\w-]{1,40}=|-)/g },
  { keyword: /\bConvertTo-SecureString\b/gi, lead: /^(?:\s-(?:AsPlainText|Force|String)){0,3}\s(?!-)/gi },
  {
    keyword:
      /\b(?:echo|printf)\b(?=[^\0\n|]{1,400}[\0|][^\0\n|]{0,200}(?:--password-stdin|--with-token|\ssecret\s(?:set|put)|sudo\s-S))/g,
    lead: /^(?:\s(?:-n|["']?%s(?:\\n)?["']?))?\s/g,
  },
];

export function findInCalls(text: string, rule: Rule): Finding[] {
  const { keyword } = rule;
  const findings: Finding[] = [];
  keyword.lastIndex = 0;
  while (keyword.test(text)) {
    const from = keyword.lastIndex;
    const to = nextIndex(text, text[from] === WORD_BREAK ? /\0/g : /\0|(?<!\\\r?)\n|&&|\s\|\s/g, from);
    for (const found of findByRule(text.slice(from, to), { ...rule, keyword: /\s/ })) {
      findings.push({ ...found, start: from + found.start, end: from + found.end });
    }
    keyword.lastIndex = to;
  }
  return findings;
}

/** `user:password`, or `key:` where a key stands in for the user. */
function afterUser(text: string, at: number): Value {
  const { start, end, text: pair } = readValue(text, at);
  const colon = pair.indexOf(':');
  if (colon >= 16 && colon === pair.length - 1) return valueOf(text, start, end - 1, true);
  return valueOf(text, colon < 0 ? end : start + colon + 1, end, true);
}
