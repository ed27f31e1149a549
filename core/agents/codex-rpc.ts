// Codex's app server speaks JSON-RPC without the version field. The interface is experimental.
import { UserError } from '../errors';
import type { Source } from '../requests/origin';
import { VERSION } from '../version';
import { Payload } from './payload';

/** A hook waits on some of these calls, while someone may be at the desk. */
const REPLY_WITHIN_MS = 2500;
/** The model's output, which would otherwise be streamed to the hub word by word. */
const UNWANTED = ['item/agentMessage/delta', 'item/reasoning/summaryTextDelta', 'item/commandExecution/outputDelta'];

export class CodexRpc {
  private readonly pending = new Map<unknown, (reply: Payload) => void>();
  private lastCall = 0;

  constructor(
    private readonly write: (json: string) => void,
    private readonly withinMs: number = REPLY_WITHIN_MS,
  ) {}

  async greet(): Promise<void> {
    const capabilities = { experimentalApi: true, optOutNotificationMethods: UNWANTED };
    await this.call('initialize', { clientInfo: { name: 'taskbell', version: VERSION }, capabilities });
    this.send({ method: 'initialized' });
  }

  call(method: string, params: object): Promise<Payload> {
    const id = ++this.lastCall;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`no reply to ${method}`)), this.withinMs).unref();
      this.pending.set(id, (reply) => {
        clearTimeout(timer);
        if (reply.has('error')) reject(new Error(`${method}: ${reply.at('error').text('message')}`));
        else resolve(reply.at('result'));
      });
      this.send({ id, method, params });
    });
  }

  send(message: object): void {
    this.write(JSON.stringify(message));
  }

  /** Settles a call, or returns the server's own request or notification. */
  receive(json: string): Payload | undefined {
    const message = Payload.parse(json);
    if (!message || message.has('method')) return message;
    const id = message.at('id').toJSON();
    this.pending.get(id)?.(message);
    this.pending.delete(id);
    return undefined;
  }
}

/** The hub has none of the agent's variables, but a transcript lies in its CODEX_HOME. */
export function codexHomeOf({ transcript = '' }: Source): string {
  const [, home] = /^(.+)[\\/]sessions[\\/]\d{4}[\\/]/.exec(transcript) ?? [];
  if (!home) throw new UserError("the session's folder is not known");
  return home;
}
