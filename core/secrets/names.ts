const SECRET_ENDING =
  /(?:pass(?:word|wd|phrase|code)|secret|token|credentials?|(?:api|access|secret|private|signing|encryption|master|account|license|auth|app|subscription|client)_?key(?:_data|_base)?|_(?:pass|pwd|pw|pat|auth)|^(?:pwd|sshpass))(?:_?\d+|_(?:value|string|prod|live|dev|test|staging|b64|base64))?$/;
const HARMLESS =
  /(?:^|_)(?:(?:no|ask|use|has|is|with|show|skip|require|requires|allow|prompt|reset|include|persist|max|min|num|next|page|continuation|starting|eos|bos|pad|unk|id|cancellation)_(?:token|pass(?:word)?|secret|credentials|auth)|(?:first|second|render|proxy|single|multi|tests?|should|must)_pass)$|^_*no_/;
const HARMLESS_KEY =
  /(?:PUBLIC|PUBLISHABLE|PRIMARY|FOREIGN|SORT|PARTITION|CACHE|OBJECT|S3|ISSUE|PROJECT|ROUTING|IDEMPOTENCY|STORAGE|HOST)_KEY$/;

/** Whether a variable, key, header or flag holds a secret. Its last word decides, so `TOKEN_FILE` and `max_tokens` do not. */
export function isSecretName(name: string): boolean {
  if (name.length > 200 || name === 'PWD') return false;
  if (/[A-Z0-9]_KEY$/.test(name)) return !HARMLESS_KEY.test(name);
  const words = name
    .replace(/^-+/, '')
    .replace(/(?<=[a-z0-9])(?=[A-Z])|[.-]/g, '_')
    .toLowerCase();
  return SECRET_ENDING.test(words) && !HARMLESS.test(words);
}

const DESCRIBING =
  /_(?:FILE|PATH|DIR|NAME|ID|COUNT|LIMIT|TTL|LENGTH|TYPE|ARN|EXPIRY|ENDPOINT|URL|SOCK|MODE|METHOD|PROVIDER|ENABLED|HOST|DOMAIN|USER)$/i;

/** For a variable whose value is out of sight: `API_KEY_OPENAI` counts too, and an address that tends to hold a login. */
export function isSecretVariable(name: string): boolean {
  if (/^(?:DATABASE|DB|MONGO(?:DB)?|POSTGRES)_UR[LI]$|CONNECTION_STRING|_DSN$/i.test(name)) return true;
  return (
    isSecretName(name) ||
    (!DESCRIBING.test(name) && isSecretName(name.slice(0, name.lastIndexOf('_') + 1).slice(0, -1)))
  );
}
