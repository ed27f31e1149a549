import type * as Net from 'node:net';
import { Payload } from '../agents/payload';
import { codeOf, UserError } from '../errors';
import { readLines } from '../lines';
import { Listeners } from '../listeners';
import { describeSize } from '../requests/limits';
import { type Claim, mayBeListening } from './claims';
import type * as Protocol from './protocol';
import type { CallName, Notice, Params, Result } from './protocol';

/** The hub went away before it replied. The call can be made again on the next one. */
export class Disconnected extends Error {}

/** The longest command, with every character escaped, and room to spare. */
export const LONGEST_CALL = 8 * 1024 * 1024;
const HELLO_TIMEOUT_MS = 10_000;

interface PendingCall {
  resolve(result: Payload): void;
  reject(error: Error): void;
}

/** A client's line to one hub. */
export class Connection {
  readonly noticed = new Listeners<[Notice]>();
  readonly closed: Promise<void>;
  private readonly pending = new Map<number, PendingCall>();
  private lastCall = 0;
  private failure: Error | undefined;

  private constructor(private readonly socket: Net.Socket) {
    readLines(socket, Number.POSITIVE_INFINITY, (line) => this.receive(line));
    socket.on('error', (error) => {
      this.failure = error;
    });
    this.closed = new Promise((resolve) => {
      socket.on('close', () => {
        for (const call of this.pending.values()) call.reject(new Disconnected('The hub went away.'));
        this.pending.clear();
        resolve();
      });
    });
  }

  /** Undefined means that the claim's holder is dead: a hub listens before it claims, and until it has stopped. */
  static async dial(claim: Claim): Promise<Connection | undefined> {
    if (!mayBeListening(claim)) return undefined;
    // Not an import: a hook that is answered through the drop box needs no socket.
    const { connect }: typeof Net = require('node:net');
    const connection = new Connection(connect(claim.address));
    // A hub that does not reply may still wake, so no other may take its place.
    const silence = new Error(`The hub (process ${claim.pid}) does not reply. End that process and try again.`);
    const timer = setTimeout(() => connection.socket.destroy(silence), HELLO_TIMEOUT_MS);
    try {
      const hello = await connection.send('hello', { key: claim.clientKey });
      if (hello.text('key') === claim.hubKey) return connection;
    } catch {
      // EAGAIN is a full backlog, which only a live listener has.
      if (connection.failure === silence || codeOf(connection.failure) === 'EAGAIN') throw silence;
    } finally {
      clearTimeout(timer);
    }
    connection.socket.destroy();
    return undefined;
  }

  get isOpen(): boolean {
    return this.socket.writable;
  }

  async call<Name extends CallName>(name: Name, params: Params<Name>): Promise<Result<Name>> {
    const reply = this.send(name, params);
    return protocol().CALLS[name].result.parse((await reply).toJSON());
  }

  /** What was written still reaches the hub. */
  close(): void {
    this.socket.destroySoon();
  }

  /** Leaves the reading of the result to the caller. */
  send(name: string, params: unknown): Promise<Payload> {
    if (!this.isOpen) throw new Disconnected('The hub went away.');
    const call = ++this.lastCall;
    const line = JSON.stringify({ call, name, params });
    // The hub would hang up, and withdraw this client's other requests.
    if (line.length > LONGEST_CALL) {
      throw new UserError(`That is over the hub's limit of ${describeSize(LONGEST_CALL)}. Shorten it.`);
    }
    const reply = new Promise<Payload>((resolve, reject) => this.pending.set(call, { resolve, reject }));
    this.socket.write(`${line}\n`);
    return reply;
  }

  private receive(line: string): void {
    const message = Payload.parse(line);
    if (!message) return;
    const number = message.integer('call');
    if (number === undefined) {
      // A newer hub may send notices that this version does not know.
      const notice = protocol().Notice.safeParse(message.at('notice').toJSON()).data;
      if (notice) this.noticed.emit(notice);
      return;
    }
    const call = this.pending.get(number);
    this.pending.delete(number);
    if (message.has('error')) call?.reject(new UserError(message.text('error') ?? 'The hub refused the call.'));
    else call?.resolve(message.at('result'));
  }
}

/** Building its schemas takes a hook 3 ms, which this moves to the time when the hook waits for the hub anyway. */
function protocol(): typeof Protocol {
  return require('./protocol');
}
