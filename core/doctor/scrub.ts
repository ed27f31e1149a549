import { layoutOf } from '../install/layout';
import { quotePosix } from '../install/quoting';
import { pathsOf } from '../paths';
import { maskText } from '../secrets/mask';
import { KEYS } from '../settings/keys';
import { readSettings, type Settings } from '../settings/settings';
import { visibleText } from '../text';
import type { Examination } from './finding';

type Swap = [secret: string | null | undefined, shown: string];

/** Takes out what is secret or says who the user is. Errors of other programs can quote any of it. */
export function scrubberOf({ machine, settings }: Examination): (text: string) => string {
  const paths = pathsOf(machine);
  const { launcher } = layoutOf(machine);
  const swaps: Swap[] = [
    // In quotes a ~ would not be expanded.
    [machine.platform === 'win32' ? undefined : quotePosix(launcher), launcher.replace(machine.home, '~')],
    [paths.hub, `${paths.data.replace(machine.home, '~')}/hub/‹host›`],
    [machine.home.length > 1 ? machine.home : undefined, '~'],
    ...[settings, readSettings(paths.config)].flatMap(secretsOf),
    [machine.host === 'localhost' ? undefined : machine.host, '‹host›'],
  ];
  const shown = new Map(swaps.flatMap(([secret, stand]): [string, string][] => (secret ? [[secret, stand]] : [])));
  const escaped = [...shown.keys()]
    .toSorted((a, b) => b.length - a.length)
    .map((secret) => secret.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
  // Whole words only, so that a topic such as "a" does not riddle the report.
  const anySecret = new RegExp(`(?<![A-Za-z0-9])(?:${escaped.join('|')})(?![A-Za-z0-9])`, 'g');
  return (text) => visibleText(maskText(text.replace(anySecret, (secret) => shown.get(secret) ?? '')));
}

function secretsOf(settings: Settings): Swap[] {
  const server = settings.get('NTFY_SERVER');
  return [
    [settings.get('NTFY_TOPIC'), '‹topic›'],
    [settings.get('NTFY_TOKEN'), '‹token›'],
    [settings.get('ENCRYPT_KEY'), '‹key›'],
    ...addressesOf(server === KEYS.NTFY_SERVER.fallback ? null : server, '‹your server›'),
    ...addressesOf(settings.get('HTTPS_PROXY'), '‹your proxy›'),
    [settings.get('NODE_EXTRA_CA_CERTS'), '‹your certificates›'],
  ];
}

function addressesOf(address: string | null, shown: string): Swap[] {
  if (!address) return [];
  const { host, hostname, password } = new URL(address);
  return [address, host, hostname, password].map((part) => [part, shown]);
}
