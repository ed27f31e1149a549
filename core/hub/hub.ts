import { watch } from 'node:fs';
import { type Cancel, type Clock, systemClock } from '../clock';
import { messageOf } from '../errors';
import { appendLog } from '../logs/log-file';
import type { Machine } from '../machine';
import { pathsOf } from '../paths';
import { VERSION } from '../version';
import { type Claim, claimsFolder } from './claims';
import { dropsFolder, hasDropBox } from './drop';
import { DropBox } from './drop-box';
import { type Seat, standForElection } from './election';
import { handlersOf, takeDropped } from './handlers';
import { buildParts, type HubParts, type Own } from './parts';
import { Peer } from './peer';
import type { DroppedCall } from './protocol';
import { diskStore, type Log } from './store';

const IDLE_EXIT_MS = 10 * 60 * 1000;

/** Runs the hub in this process, unless another process is the hub. */
export async function hostHub(
  machine: Machine,
  host: Claim['host'],
  clock: Clock = systemClock,
): Promise<Hub | undefined> {
  const seat = await standForElection(machine, host);
  return seat && new Hub(machine, seat, clock);
}

/** The life of one hub. Stopping closes no request: the next hub resumes them all. */
export class Hub {
  readonly stopped: Promise<void>;
  private readonly owned: { dispose(): void }[] = [];
  private readonly peers = new Set<Peer>();
  private readonly log: Log;
  private running = true;
  private hasLostSeat = false;
  private announceStop = (): void => undefined;
  private cancelIdleExit: Cancel | undefined;
  private parts: HubParts | undefined;

  constructor(
    machine: Machine,
    private readonly seat: Seat,
    private readonly clock: Clock,
  ) {
    const paths = pathsOf(machine);
    this.stopped = new Promise((resolve) => {
      this.announceStop = resolve;
    });
    // A hub whose folder was removed must not bring it back by logging.
    const isHeld = (): boolean => this.running && this.checkSeat();
    this.log = (message, fields) => isHeld() && appendLog(paths.hubLog, { message, ...fields });
    const own: Own = (part) => {
      this.owned.push(part);
      return part;
    };
    try {
      this.parts = buildParts(machine, clock, diskStore(paths.hub, isHeld, this.log), this.log, own, () =>
        this.postponeIdleExit(),
      );
      const { parts } = this;
      const drops = hasDropBox(machine.platform)
        ? own(new DropBox(dropsFolder(paths), (call) => this.replyToDrop(parts, call), isHeld, this.log))
        : undefined;
      this.serve(parts, drops);
      drops?.empty();
    } catch (error) {
      this.stop(`it could not start: ${messageOf(error)}`);
      throw error;
    }
    this.watchSeat(claimsFolder(paths));
    this.postponeIdleExit();
    this.log('started', { pid: process.pid, version: VERSION, host: seat.claim.host });
  }

  stop(why: string): void {
    if (!this.running) return;
    this.log(`stopped: ${why}`);
    this.running = false;
    this.cancelIdleExit?.();
    try {
      for (const part of this.owned.toReversed()) part.dispose();
    } finally {
      this.seat.release();
      this.hangUp();
      this.announceStop();
    }
  }

  /**
   * The seat is lost to a newer version, when the state folder is removed, or when a cleaner took the socket and
   * another hub came. A call that is under way then gets no reply, so its client makes it again on the next hub.
   */
  private checkSeat(): boolean {
    if (this.seat.isHeld()) return true;
    this.hasLostSeat = true;
    this.hangUp();
    queueMicrotask(() => this.stop('it lost its claim'));
    return false;
  }

  private replyToDrop(parts: HubParts, call: DroppedCall): object | undefined {
    const reply = takeDropped(parts, call);
    return this.hasLostSeat ? undefined : reply;
  }

  private hangUp(): void {
    for (const peer of this.peers) peer.socket.destroy();
  }

  private serve(parts: HubParts, drops: DropBox | undefined): void {
    const handlers = handlersOf(parts, () => this.stop('it was asked to'));
    this.seat.accept((socket) => {
      const peer = new Peer(socket, this.seat.claim, handlers, this.log, () => drops?.empty());
      this.peers.add(peer);
      socket.on('close', () => {
        this.peers.delete(peer);
        if (!this.running) return;
        for (const part of [parts.askers, parts.watchers, parts.windows]) part.leave(peer);
        this.postponeIdleExit();
      });
    });
  }

  private watchSeat(folder: string): void {
    try {
      const watcher = watch(folder, () => this.checkSeat());
      watcher.on('error', () => watcher.close());
      this.owned.push({ dispose: () => watcher.close() });
    } catch (error) {
      this.log('cannot watch the claims', { cause: messageOf(error) });
    }
  }

  private postponeIdleExit(): void {
    if (!this.running || this.seat.claim.host !== 'detached') return;
    this.cancelIdleExit?.();
    this.cancelIdleExit = this.clock.at(this.clock.now() + IDLE_EXIT_MS, () => {
      if (!this.parts?.isBusy()) this.stop('it was idle');
      else this.postponeIdleExit();
    });
  }
}
