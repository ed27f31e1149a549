import { until } from '../core/clock';
import type { HubClient } from '../core/hub/client';
import type { Machine } from '../core/machine';
import { pathsOf } from '../core/paths';
import { newId } from '../core/requests/ids';
import { LIMITS } from '../core/requests/limits';
import { pingContent } from '../core/requests/ping-content';
import { questionBody } from '../core/requests/questions';
import { agentOverrides } from '../core/settings/overrides';
import { readSettings } from '../core/settings/settings';
import type { Caller } from './caller';
import type { AskInput, NotifyInput } from './definitions';
import { deliveryReply, outcomeReply, pendingReply, type Reply, unknownIdReply } from './replies';

const PROGRESS_EVERY_MS = 10_000;
const WAITING = 'Waiting for your answer: in the TaskBell inbox or on your phone';

interface Asked {
  reply: Promise<Reply>;
  withdraw(reason: string): void;
}

/** The three tools. A question outlives the call that asked it, so an answer between two calls is kept. */
export class Tools {
  private readonly asked = new Map<string, Asked>();
  /** Closed questions, oldest first. They stay for a while, since a reply can cross a client's time-out. */
  private readonly closed: string[] = [];

  constructor(
    private readonly machine: Machine,
    private readonly hub: HubClient,
  ) {}

  ask({ questions, context }: AskInput, caller: Caller): Promise<Reply> {
    caller.signal.throwIfAborted();
    const id = newId();
    const body = questionBody(questions, context);
    const expiresAt = Date.now() + readSettings(pathsOf(this.machine).config).get('ASK_TIMEOUT') * 1000;
    const overrides = agentOverrides(this.machine.env);
    const { outcome, withdraw } = this.hub.ask({ id, source: caller.source, body, expiresAt, overrides });
    const texts = questions.map(({ question }) => question);
    const reply = outcome.then((result) => outcomeReply(id, texts, result)).finally(() => this.noteClosed(id));
    this.asked.set(id, { reply, withdraw });
    return this.waitForAnswer(id, caller);
  }

  async waitForAnswer(id: string, caller: Caller): Promise<Reply> {
    const asked = this.asked.get(id);
    if (!asked) return unknownIdReply(id);
    const began = Date.now();
    const cancel = (): void => asked.withdraw('the agent cancelled the question');
    if (caller.signal.aborted) cancel();
    caller.signal.addEventListener('abort', cancel);
    caller.progress(0, WAITING);
    const ticker = setInterval(
      () => caller.progress(Math.round((Date.now() - began) / 1000), WAITING),
      PROGRESS_EVERY_MS,
    );
    try {
      return await until(began + caller.waitMs, asked.reply, pendingReply(id));
    } finally {
      clearInterval(ticker);
      // Some clients cancel a call even after its reply, which must not withdraw a pending question.
      caller.signal.removeEventListener('abort', cancel);
    }
  }

  async notify({ message, title }: NotifyInput, { source }: Caller): Promise<Reply> {
    const ping = { ...pingContent('notify', message, title), source, overrides: agentOverrides(this.machine.env) };
    return deliveryReply((await this.hub.call('ping', ping)).deliveries);
  }

  private noteClosed(id: string): void {
    if (this.closed.push(id) > LIMITS.openRequests) this.asked.delete(this.closed.shift() ?? '');
  }
}
