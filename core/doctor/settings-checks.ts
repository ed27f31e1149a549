import { pathsOf } from '../paths';
import { pageMismatch } from '../phone/route';
import { readIfPresent } from '../private-files';
import { parseRules } from '../risk/user-rules';
import { isKeyName, KEYS, type KeyName } from '../settings/keys';
import type { Settings } from '../settings/settings';
import type { Examination, Finding } from './finding';

const SOURCES = { config: 'the config file', environment: 'the environment, for this command only' };

export function checkSettings({ machine, settings }: Examination): Finding[] {
  const paths = pathsOf(machine);
  const names = Object.keys(KEYS).filter(isKeyName);
  const valid = names.filter((name) => settings.problems([name]).length === 0);
  const findings = valid.flatMap((name): Finding[] => {
    const source = settings.sourceOf(name);
    return source === 'default'
      ? []
      : [{ state: 'note', text: `${name} is ${shownValue(settings, name)}, from ${SOURCES[source]}.` }];
  });
  const defaults = valid.filter((name) => settings.sourceOf(name) === 'default');
  if (defaults.length > 0) findings.push({ state: 'note', text: `At their defaults: ${defaults.join(', ')}.` });
  findings.push(...settings.problems().map((text): Finding => ({ state: 'failed', text })));
  for (const name of settings.unknownKeys()) {
    findings.push({
      state: 'warning',
      // A secret that was pasted on a line of its own can read as a key.
      text: `${/^[A-Z_]{1,30}$/.test(name) ? name : `A key that starts with ${name.slice(0, 3)}`} is not a setting, so it does nothing.`,
      fix: `Correct or remove it in ${paths.config}.`,
    });
  }
  const mismatch = pageMismatch(settings);
  if (mismatch) findings.push({ state: 'warning', text: 'Cards go without the answer page.', fix: mismatch });
  if (!settings.get('PINGS')) findings.push({ state: 'warning', text: 'PINGS is off, so only requests reach you.' });
  for (const event of ['done', 'error', 'waiting', 'question', 'approval']) {
    if (!settings.event(event).enabled) findings.push({ state: 'note', text: `NOTIFY_${event.toUpperCase()} is off.` });
  }
  const { problems } = parseRules(readIfPresent(paths.rules) ?? '');
  return [
    ...findings,
    ...problems.map((problem): Finding => ({ state: 'failed', text: `${paths.rules}, ${problem}.` })),
  ];
}

/** Text is never shown, bar the kind of phone: it is a secret or names a private host. */
function shownValue(settings: Settings, name: KeyName): string {
  const value = settings.get(name);
  if (value === null || typeof value === 'boolean') return value ? 'on' : 'off';
  return typeof value === 'number' || name === 'PHONE_OS' || value === KEYS[name].fallback ? String(value) : 'set';
}
