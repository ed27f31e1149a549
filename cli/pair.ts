import { type Command, Option } from 'commander';
import { UserError } from '../core/errors';
import { taskbellCommand } from '../core/install/command-name';
import { thisMachine } from '../core/machine';
import { pathsOf } from '../core/paths';
import { newTopic } from '../core/phone/pairing';
import { commandOverrides } from '../core/settings/overrides';
import { saveSettings } from '../core/settings/save';
import { readSettings } from '../core/settings/settings';
import { askPhone, confirmByTap, type PhoneOs, showPairing } from './pairing-step';

export function addPair(program: Command): void {
  program
    .command('pair')
    .description('show how to subscribe your phone, and try it with a real tap')
    .option('--rotate', 'replace the topic, if it has leaked')
    .addOption(new Option('--phone <kind>', 'which phone you have').choices(['android', 'ios']))
    .action(pair);
}

async function pair({ rotate, phone }: { rotate?: boolean; phone?: PhoneOs }): Promise<void> {
  const machine = thisMachine();
  const { config } = pathsOf(machine);
  const overrides = commandOverrides(machine.env);
  const before = readSettings(config, overrides);
  // Rotating is the cure for an invalid topic.
  readSettings(config, rotate ? { ...overrides, NTFY_TOPIC: 'off' } : overrides).requireValid();
  const needsTopic = rotate || !before.get('NTFY_TOPIC');
  const overridden = ['NTFY_TOPIC', 'NTFY_SERVER'].find((name) => before.sourceOf(name) === 'environment');
  if (needsTopic && overridden) {
    throw new UserError(
      `${overridden} in the environment would hide the new pairing. Unset it, or put it in ${config}.`,
    );
  }

  const interactive = process.stdin.isTTY && process.stdout.isTTY;
  const asks = interactive && !phone;
  const os = asks ? await askPhone(before.get('PHONE_OS')) : phone;
  if (asks && !os) return;
  saveSettings(config, { ...(needsTopic && { NTFY_TOPIC: newTopic() }), ...(os && { PHONE_OS: os }) });
  if (rotate) console.log('The topic is new, and the old one can answer nothing more. Unsubscribe from it in the app.');
  showPairing(readSettings(config, overrides));
  if (interactive) await confirmByTap();
  else console.log(`Once you have subscribed, try it with: ${taskbellCommand(machine)} test-ask`);
}
