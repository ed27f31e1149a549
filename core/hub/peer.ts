import type { Socket } from 'node:net';
import { messageOf, UserError } from '../errors';
import { parseJson } from '../json';
import { readLines } from '../lines';
import type { Claim } from './claims';
import { LONGEST_CALL } from './connection';
import { CALLS, type CallName, Hello, isCallName, type Notice, type Params, type Result, ToHub } from './protocol';
import type { Log } from './store';

export type Handlers = {
  [Name in CallName]: (params: Params<Name>, peer: Peer) => Result<Name> | Promise<Result<Name>>;
};

const GREET_WITHIN_MS = 30_000;

/** The hub's end of one client's connection. */
export class Peer {
  private greeted = false;

  constructor(
    readonly socket: Socket,
    private readonly claim: Claim,
    private readonly handlers: Handlers,
    private readonly log: Log,
    private readonly beforeGreeting: () => void,
  ) {
    socket.setTimeout(GREET_WITHIN_MS, () => socket.destroy());
    readLines(socket, LONGEST_CALL, (line) => void this.receive(line));
    socket.resume();
  }

  notify(notice: Notice): void {
    this.send({ notice });
  }

  private async receive(line: string): Promise<void> {
    const message = parseJson(line, ToHub);
    if (!message) return this.drop('it sent something that is not a call');
    const { call, name, params } = message;
    if (!this.greeted) {
      const key = name === 'hello' ? Hello.safeParse(params).data?.key : undefined;
      if (key !== this.claim.clientKey) return this.drop('it did not show the key');
      this.greeted = true;
      this.socket.setTimeout(0);
      this.beforeGreeting();
      return this.send({ call, result: { key: this.claim.hubKey } });
    }
    try {
      if (!isCallName(name)) throw new UserError('The hub does not know that call. Update TaskBell.');
      this.send({ call, result: await this.handle(name, params) });
    } catch (error) {
      this.log('refused a call', { call: name.slice(0, 40), cause: messageOf(error) });
      this.send({ call, error: messageOf(error) });
    }
  }

  private handle<Name extends CallName>(name: Name, params: unknown): Result<Name> | Promise<Result<Name>> {
    const parsed = CALLS[name].params.safeParse(params);
    if (parsed.success) return this.handlers[name](parsed.data, this);
    throw new UserError(
      `The hub cannot read "${parsed.error.issues[0]?.path.join('.')}" of that call. Update TaskBell.`,
    );
  }

  private send(message: object): void {
    if (this.socket.writable) this.socket.write(`${JSON.stringify(message)}\n`);
  }

  private drop(why: string): void {
    this.log(`dropped a client: ${why}`);
    this.socket.destroy();
  }
}
