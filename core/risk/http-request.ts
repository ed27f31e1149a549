import { type Call, listed, operandsOf, valuesOf } from './call';
import { hasArgument, matches } from './pattern';
import { isUnknown } from './unknown';

interface HttpRequest {
  /** Lower case. */
  method: string;
  url: string;
}

/** The request that a general-purpose client, or a forge's `api` subcommand, would make. */
export function httpRequest({ program, args }: Call): HttpRequest | undefined {
  const viaForge = listed('gh glab hub', program) && matches('api', args);
  if (!viaForge && !listed('curl wget http https xh curlie', program)) return undefined;
  const operands = operandsOf(
    args,
    '-X --request --method -H --header -d --data --data-raw -u --user -o -F --jq -A',
  ).slice(viaForge ? 1 : 0);
  const named = [
    ...valuesOf(args, '-X -sX -sSX --request --method'),
    ...args.filter((arg) => /^-X./.test(arg)).map((arg) => arg.slice(2)),
  ];
  const leading = operands.slice(0, 1).filter((word) => listed('get post put patch delete', word.toLowerCase()));
  const hasBody = hasArgument(args, viaForge ? '-f|-F|--field|--raw-field|--input' : '-d|-F|-T|--data*|--json');
  const url = operands.find((word) => /[/:]/.test(word) || isUnknown(word)) ?? operands[0] ?? '';
  return { method: (named[0] ?? leading[0] ?? (hasBody ? 'post' : 'get')).toLowerCase(), url: url.slice(0, 2000) };
}

export function isLocalUrl(url: string): boolean {
  return /^(\w+:\/\/)?(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|(?=:\d)|[\w.-]+\.(test|local|localhost))(:[^/@]*)?([/?]|$)/.test(
    url,
  );
}
