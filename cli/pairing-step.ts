// The pairing prompts that `pair` and `setup` share.
import { isCancel, select } from '@clack/prompts';
import { renderUnicodeCompact } from 'uqr';
import { taskbellCommand } from '../core/install/command-name';
import { thisMachine } from '../core/machine';
import { checkServer } from '../core/phone/check-server';
import { KEY_STEP, pairingGuide } from '../core/phone/pairing';
import { newId } from '../core/requests/ids';
import { questionBody } from '../core/requests/questions';
import { describeOutcome } from '../core/requests/wording';
import { PHONE_KINDS, type PhoneOs } from '../core/settings/keys';
import type { Settings } from '../core/settings/settings';
import { reportPush } from './ask';
import { asCaller, type Caller } from './caller';
import { Keyboard } from './keyboard';

const PHONE_NAMES: Record<PhoneOs, string> = { android: 'Android', ios: 'iPhone' };
export const PHONE_CHOICES = PHONE_KINDS.map((value) => ({ value, label: PHONE_NAMES[value] }));
const TAP_WITHIN_MS = 10 * 60 * 1000;

/** Undefined if the user cancels. */
export async function askPhone(current?: PhoneOs | null): Promise<PhoneOs | undefined> {
  const choice = await select<PhoneOs>({
    message: 'Which phone do you have?',
    options: PHONE_CHOICES,
    initialValue: current ?? undefined,
  });
  return isCancel(choice) ? undefined : choice;
}

/** Prints the steps for the phone in the settings, or for both kinds. */
export function showPairing(settings: Settings): void {
  const guide = pairingGuide(settings);
  if (!guide) return;
  const known = settings.get('PHONE_OS');
  for (const os of known ? [known] : PHONE_KINDS) {
    console.log(`\n${PHONE_NAMES[os]}`);
    for (const [index, step] of guide.steps[os].entries()) console.log(`  ${index + 1}. ${step}`);
    if (os === 'android' && guide.link) console.log(`\n${drawQr(guide.link)}\n  ${guide.link}`);
  }
  console.log(`\n  Topic:   ${guide.topic}\n  Server:  ${guide.server}`);
  if (guide.keyLink) console.log(`\n${KEY_STEP}\n\n${drawQr(guide.keyLink)}\n  ${guide.keyLink}`);
  console.log(`\n${guide.warning}`);
}

/** Sends a real card to the saved topic and waits for its tap, which Enter skips. Says whether the tap came. */
export function confirmByTap(): Promise<boolean> {
  return asCaller('TaskBell', async (caller) => {
    const { state, detail } = await checkServer(caller.settings);
    if (state === 'ok' || state === 'low') return waitForTap(caller);
    if (state === 'failed') console.log(`\n${detail}\nGoing on without a test. ${tryLater()}`);
    return false;
  });
}

async function waitForTap(caller: Caller): Promise<boolean> {
  const { hub, source, overrides } = caller;
  const id = newId();
  const body = questionBody([{ question: 'Tap the button to finish pairing.', options: ['It works'] }]);
  const asking = hub.ask({ id, source, body, expiresAt: Date.now() + TAP_WITHIN_MS, overrides, immediate: true });
  const keyboard = new Keyboard(process.stdout);
  const closed = new AbortController();
  console.log('\nOnce you have subscribed, tap "It works" on the test card.');
  reportPush(caller, id, (line) => keyboard.sayAbove(line), false);
  void keyboard
    .read('Waiting for the tap. Press Enter to skip. ', closed.signal)
    .then(() => asking.withdraw('skipped'));
  const outcome = await asking.outcome.finally(() => {
    closed.abort();
    keyboard.dispose();
  });
  const tapped = outcome.status === 'answered' && outcome.surface === 'phone';
  const instead = outcome.status === 'withdrawn' ? 'Skipped' : describeOutcome(outcome);
  console.log(tapped ? 'Your phone is paired.' : `${instead}. ${tryLater()}`);
  return tapped;
}

function tryLater(): string {
  return `Try the phone later with: ${taskbellCommand(thisMachine())} test-ask`;
}

/** White on black whatever the theme, because some cameras cannot read an inverted code. */
function drawQr(link: string): string {
  const paint = (row: string): string => (process.stdout.isTTY ? `\x1b[97;40m${row}\x1b[0m` : row);
  return renderUnicodeCompact(link, { border: 2 })
    .split('\n')
    .map((row) => `  ${paint(row)}`)
    .join('\n');
}
