import type { Payload } from '../agents/payload';
import { type Cancel, systemClock } from '../clock';
import { messageOf, UserError } from '../errors';
import type { Paths } from '../paths';
import { bodyProblem } from '../requests/limits';
import type { Outcome } from '../requests/outcome';
import type { RequestDraft } from '../requests/request';
import { isNewer, VERSION } from '../version';
import { mayBeListening, readClaim } from './claims';
import { Connection, Disconnected } from './connection';
import { Drop } from './drop';
import type { CallName, DroppedCall, Params, Result, WindowNotice } from './protocol';
import type { Snapshot } from './snapshot';
import { unpackSnapshot } from './snapshot-updates';

/** Stands for election, here or in a new process, and resolves when that is settled either way. */
export type StartHub = () => Promise<void>;

export interface Asking {
  /** Resolves once the request is saved and shown. A failure shows in `outcome`. */
  opened: Promise<Result<'open'>>;
  /** Rejects only when the hub refuses the request or no hub can be had. */
  outcome: Promise<Outcome>;
  withdraw: (reason: string) => void;
}

export interface Watcher {
  onSnapshot(snapshot: Snapshot): void;
  onNotice?(notice: WindowNotice): void;
  /** On each new hub, which knows nothing of this client yet. */
  onConnected?(): void;
  /** No hub can be had for now. The watch goes on trying. */
  onTrouble?(problem: string): void;
}

const ELECTION_ROUNDS = 5;
/** A call that outlives this many hubs in quick succession is probably what ends them. */
const QUICK_LOSSES = 8;
const QUICK_MS = 1000;
/** The hub expires a request itself. This much later, counting only time awake, it is not going to. */
const OVERDUE_MS = 5000;
const LONGEST_WATCH_PAUSE_MS = 30_000;

/** Reaches whichever hub there is, starts one when there is none, and carries on with the next when it goes. */
export class HubClient {
  private current: Connection | undefined;
  private finding: Promise<Connection> | undefined;
  private disposed = false;

  constructor(
    private readonly paths: Paths,
    private readonly startHub: StartHub,
  ) {}

  call<Name extends CallName>(name: Name, params: Params<Name>): Promise<Result<Name>> {
    return this.onAnyHub((hub) => hub.call(name, params));
  }

  /** As `call`, for the news that hooks bring many times a turn. It builds no schema, and mostly needs no socket. */
  async tell(news: Exclude<DroppedCall, { name: 'open' }>): Promise<string> {
    const send = (drop?: Drop): Promise<Payload> =>
      this.onAnyHub(async (hub) => drop?.withdraw() ?? hub.send(news.name, news.params));
    const reply = await this.dropping(news, async (drop) => drop?.reply ?? send(drop));
    return reply.text('did') ?? '';
  }

  /** With `dropFirst`, the hub shows the request while this process is still getting ready to connect. */
  ask(draft: RequestDraft, { dropFirst = false } = {}): Asking {
    const { id } = draft;
    let withdrawal: string | undefined;
    let attached: Connection | undefined;
    let onOpened: (result: Result<'open'>) => void;
    const opened = new Promise<Result<'open'>>((resolve) => {
      onOpened = resolve;
    });
    const sendWithdrawal = (): void => {
      if (withdrawal !== undefined) attached?.call('withdraw', { id, reason: withdrawal }).catch(ignoreLostHub);
    };
    const problem = bodyProblem(draft.body);
    const attend = (): Promise<Outcome> =>
      this.onAnyHub(async (hub) => {
        onOpened(await hub.call('open', draft));
        attached = hub;
        sendWithdrawal();
        const result = await hub.call('outcome', { id });
        hub.call('collect', { id }).catch(ignoreLostHub);
        return result;
      });
    const begin = (): Promise<Outcome> =>
      dropFirst ? this.dropping({ name: 'open', params: draft }, attend) : attend();
    const outcome = problem ? Promise.reject(new UserError(problem)) : begin();
    const withdraw = (reason: string): void => {
      withdrawal = reason;
      sendWithdrawal();
    };
    return { opened, outcome: orExpired(outcome, draft.expiresAt), withdraw };
  }

  /** One watch for each client. It lasts until the client is disposed. */
  watch(watcher: Watcher): Cancel {
    let pauseMs = 500;
    let timer: NodeJS.Timeout | undefined;
    let cancelled = false;
    const follow = async (hub: Connection): Promise<void> => {
      let snapshot: Snapshot | undefined;
      hub.noticed.add((notice) => {
        if (cancelled) return;
        if (notice.type !== 'snapshot') return watcher.onNotice?.(notice);
        snapshot = unpackSnapshot(snapshot, notice.update);
        watcher.onSnapshot(snapshot);
      });
      await hub.call('watch', {});
      pauseMs = 500;
      watcher.onConnected?.();
      await hub.closed;
      if (!cancelled) throw new Disconnected();
    };
    const begin = (): void => {
      this.onAnyHub(follow).catch((error: unknown) => {
        if (cancelled || this.disposed) return;
        watcher.onTrouble?.(messageOf(error));
        pauseMs = Math.min(pauseMs * 2, LONGEST_WATCH_PAUSE_MS);
        timer = setTimeout(begin, pauseMs).unref();
      });
    };
    begin();
    return () => {
      cancelled = true;
      clearTimeout(timer);
    };
  }

  /** The state right now. It uses up this client's watch. */
  snapshot(): Promise<Snapshot> {
    return new Promise((resolve, reject) => {
      this.watch({ onSnapshot: resolve, onTrouble: (problem) => reject(new Error(problem)) });
    });
  }

  /** The hub withdraws this client's open requests. */
  dispose(): void {
    this.disposed = true;
    this.current?.close();
  }

  /** A reload, a crash and an upgrade all look the same from here: the work is done again on the next hub. */
  private async onAnyHub<T>(work: (hub: Connection) => Promise<T>): Promise<T> {
    for (let losses = 0; losses < QUICK_LOSSES; losses++) {
      const hub = await this.connect();
      const began = Date.now();
      try {
        return await work(hub);
      } catch (error) {
        if (!(error instanceof Disconnected)) throw error;
        if (Date.now() - began > QUICK_MS) losses = 0;
      }
    }
    throw new Error(`The hub keeps stopping. See ${this.paths.hubLog}.`);
  }

  /** Leaves the call in the drop box for as long as `work` takes. A hub that has yet to start finds it there. */
  private async dropping<T>(call: DroppedCall, work: (drop?: Drop) => Promise<T>): Promise<T> {
    const claim = readClaim(this.paths);
    // A drop is safe to withdraw only after a new greeting, and an older hub is about to be replaced.
    if (this.current || (claim && isNewer(VERSION, claim.version))) return work();
    const drop = new Drop(this.paths, call);
    try {
      if (claim && mayBeListening(claim)) drop.awaitReply();
      return await work(drop);
    } finally {
      drop.withdraw();
    }
  }

  private connect(): Promise<Connection> {
    if (this.current?.isOpen) return Promise.resolve(this.current);
    this.finding ??= this.find().finally(() => {
      this.finding = undefined;
    });
    return this.finding;
  }

  private async find(): Promise<Connection> {
    for (let round = 0; round <= ELECTION_ROUNDS && !this.disposed; round++) {
      if (round > 0) await this.startHub();
      const claim = readClaim(this.paths);
      // An older hub gets one challenge. If it is still there after that, it serves.
      if (!claim || (round === 0 && isNewer(VERSION, claim.version))) continue;
      this.current = await Connection.dial(claim);
      if (this.disposed) this.current?.close();
      else if (this.current) return this.current;
    }
    throw new Error(this.disposed ? 'TaskBell has stopped.' : `The hub did not start. See ${this.paths.hubLog}.`);
  }
}

/** The hub, if one is running. For commands that only look, and should start nothing. */
export async function dialRunningHub(paths: Paths): Promise<Connection | undefined> {
  const claim = readClaim(paths);
  return claim && Connection.dial(claim);
}

/** A hub that is stopped or stuck must not hold an asker for ever. When it wakes, it takes no answer either. */
function orExpired(outcome: Promise<Outcome>, expiresAt: number): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    let cancel = systemClock.at(expiresAt, () => {
      const timer = setTimeout(() => resolve({ status: 'expired' }), OVERDUE_MS);
      cancel = () => clearTimeout(timer);
    });
    outcome.finally(() => cancel()).then(resolve, reject);
  });
}

function ignoreLostHub(): void {
  // The next hub is told again, or has no need to know.
}
