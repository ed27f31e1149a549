import { type Command, Option } from 'commander';
import { UserError } from '../core/errors';
import { taskbellCommand } from '../core/install/command-name';
import { thisMachine } from '../core/machine';
import { pathsOf } from '../core/paths';
import { keyChanges, newTopic } from '../core/phone/pairing';
import { PHONE_KINDS, type PhoneOs } from '../core/settings/keys';
import { commandOverrides } from '../core/settings/overrides';
import { saveSettings } from '../core/settings/save';
import { readSettings } from '../core/settings/settings';
import { isInteractive } from './keyboard';
import { askPhone, confirmByTap, showPairing } from './pairing-step';

export function addPair(program: Command): void {
  program
    .command('pair')
    .description('show how to subscribe your phone, and try it with a real tap')
    .option('--rotate', 'replace the topic and the encryption key, if they have leaked')
    .addOption(new Option('--phone <kind>', 'which phone you have').choices(PHONE_KINDS))
    .action(pair);
}

async function pair({ rotate, phone }: { rotate?: boolean; phone?: PhoneOs }): Promise<void> {
  const machine = thisMachine();
  const { config } = pathsOf(machine);
  const overrides = commandOverrides(machine.env);
  const before = readSettings(config, overrides);
  const key = keyChanges(before, rotate ?? false);
  // A new topic or key is the cure for an invalid one.
  const replaced = [...Object.keys(key), ...(rotate ? ['NTFY_TOPIC'] : [])];
  readSettings(config, { ...overrides, ...Object.fromEntries(replaced.map((name) => [name, 'off'])) }).requireValid();
  const needsTopic = rotate || !before.get('NTFY_TOPIC');
  const saved = [...Object.keys(key), ...(needsTopic ? ['NTFY_TOPIC', 'NTFY_SERVER'] : [])];
  const overridden = saved.find((name) => before.sourceOf(name) === 'environment');
  if (overridden) {
    throw new UserError(
      `${overridden} in the environment would hide the new pairing. Unset it, or put it in ${config}.`,
    );
  }

  const interactive = isInteractive();
  const asks = interactive && !phone;
  const os = asks ? await askPhone(before.get('PHONE_OS')) : phone;
  if (asks && !os) return;
  saveSettings(config, { ...key, ...(needsTopic && { NTFY_TOPIC: newTopic() }), ...(os && { PHONE_OS: os }) });
  if (rotate) console.log('The topic is new, and the old one can answer nothing more. Unsubscribe from it in the app.');
  showPairing(readSettings(config, overrides));
  if (interactive) await confirmByTap();
  else console.log(`Once you have subscribed, try it with: ${taskbellCommand(machine)} test-ask`);
}
