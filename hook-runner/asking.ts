// Waiting for the user, for the gate and for an agent's own prompt alike.
import { until } from '../core/clock';
import { messageOf } from '../core/errors';
import type { Asking } from '../core/hub/client';
import type { Gated, Ruling } from '../core/logs/approvals-log';
import type { Paths } from '../core/paths';
import type { RequestDraft } from '../core/requests/request';
import { describeOutcome } from '../core/requests/wording';

/** The hub expires a request itself. This much later, it is not going to. */
const GRACE_MS = 2000;
/** An agent kills a hook about a second after it has asked it to stop. */
const LAST_WORDS_MS = 700;
const SIGNALS: NodeJS.Signals[] = ['SIGTERM', 'SIGINT', 'SIGHUP'];

/** The connection ends with the process, and the hub then withdraws what is still open. */
export function ask(
  open: () => Asking,
  draft: RequestDraft,
  onSignal?: (signal: NodeJS.Signals) => Promise<void>,
): Promise<Ruling> {
  const stopped = new Promise<Ruling>((resolve) => {
    for (const signal of SIGNALS) {
      const stop = (): void => resolve({ status: 'withdrawn', reason: `the hook was stopped (${signal})` });
      process.on(signal, () => {
        until(Date.now() + LAST_WORDS_MS, Promise.resolve(onSignal?.(signal)), undefined).then(stop, stop);
      });
    }
  });
  const answered = open().outcome.catch(
    (error): Ruling => ({ status: 'blocked', reason: `The user could not be asked: ${messageOf(error)}` }),
  );
  const late: Ruling = { status: 'blocked', reason: "No answer came in time, and TaskBell's hub did not reply." };
  return until(draft.expiresAt + GRACE_MS, Promise.race([answered, stopped]), late);
}

/** The masking rules are loaded only now, so that they do not delay the question. */
export async function audit(paths: Paths, gated: Gated, ruling: Ruling): Promise<void> {
  (await import('../core/logs/approvals-log')).logDecision(paths, gated, ruling);
}

export function summary(ruling: Ruling): string {
  return ruling.status === 'blocked' ? ruling.reason : describeOutcome(ruling);
}
