import type { Peer } from './peer';
import type { Snapshot } from './snapshot';
import { packSnapshot } from './snapshot-updates';

/** A change goes out at once; those that follow within this time go out together. */
const BURST_MS = 25;

/** The clients that draw the hub's state, each with the snapshot that it was sent last. */
export class Watchers {
  private readonly sent = new Map<Peer, Snapshot | undefined>();
  private timer: NodeJS.Timeout | undefined;
  private sentAt = 0;

  constructor(private readonly snapshot: () => Snapshot) {}

  add(peer: Peer): void {
    this.send(peer, this.snapshot());
    peer.socket.on('drain', () => this.refresh());
  }

  leave(peer: Peer): void {
    this.sent.delete(peer);
  }

  refresh(): void {
    if (this.timer || this.sent.size === 0) return;
    this.timer = setTimeout(() => this.flush(), Math.min(BURST_MS, Math.max(0, this.sentAt + BURST_MS - Date.now())));
  }

  /** Before a notice that names a request, so that its receiver knows the request. */
  flush(): void {
    if (!this.timer) return;
    this.dispose();
    this.sentAt = Date.now();
    const snapshot = this.snapshot();
    // A client that has stopped reading gets one snapshot when it drains, not a backlog.
    for (const peer of this.sent.keys()) {
      if (!peer.socket.writableNeedDrain) this.send(peer, snapshot);
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private send(peer: Peer, snapshot: Snapshot): void {
    peer.notify({ type: 'snapshot', update: packSnapshot(this.sent.get(peer), snapshot) });
    this.sent.set(peer, snapshot);
  }
}
