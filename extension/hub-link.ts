import { existsSync, watch } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { HubClient } from '../core/hub/client';
import type { Hub } from '../core/hub/hub';
import type { CallName, Params, Result, WindowNotice } from '../core/hub/protocol';
import type { Snapshot } from '../core/hub/snapshot';
import { Listeners } from '../core/listeners';
import type { Machine } from '../core/machine';
import { type Paths, pathsOf } from '../core/paths';

const NOTHING: Snapshot = {
  open: [],
  recent: [],
  sessions: [],
  grants: [],
  phone: { state: 'off', detail: 'No phone is paired.', pushes: {} },
};

/** A purge stops the hub and then deletes its folder. An asker does not wait this long: it starts a hub itself. */
const PURGE_GRACE_MS = 750;

/** This window's line to the hub, which it hosts whenever no other process does. */
export class HubLink {
  readonly changed = new Listeners();
  readonly noticed = new Listeners<[WindowNotice]>();
  readonly connected = new Listeners();
  readonly paths: Paths;
  readonly client: HubClient;
  snapshot = NOTHING;
  /** Why there is no hub, while there is none. */
  trouble: string | undefined;
  private hosted: Hub | undefined;
  private hasHadHub = false;
  private disposed = false;
  private wantedAt = 0;
  /** Set while TaskBell's files are gone. */
  private endRest: (() => void) | undefined;

  constructor(
    readonly machine: Machine,
    private readonly hostHub: () => Promise<Hub | undefined>,
    private readonly log: (line: string) => void,
  ) {
    this.paths = pathsOf(machine);
    this.client = new HubClient(this.paths, () => this.startHub());
  }

  start(): void {
    this.client.watch({
      onSnapshot: (snapshot) => this.show(snapshot),
      onNotice: (notice) => this.noticed.emit(notice),
      onConnected: () => {
        this.hasHadHub = true;
        this.log(`Connected to the hub, which runs ${this.hosted ? 'in this window' : 'in another process'}.`);
        this.connected.emit();
      },
      onTrouble: (problem) => {
        this.log(problem);
        this.show(NOTHING, problem);
      },
    });
  }

  /** For what the user asks for, which may bring TaskBell's folder back after a purge. */
  call<Name extends CallName>(name: Name, params: Params<Name>): Promise<Result<Name>> {
    this.wake();
    return this.client.call(name, params);
  }

  /** For what the window reports by itself. It is dropped while there is no hub to tell. */
  tell<Name extends CallName>(name: Name, params: Params<Name>): void {
    if (this.endRest || this.trouble || this.disposed) return;
    this.client
      .call(name, params)
      .catch((error: unknown) => this.log(`The hub did not take "${name}": ${String(error)}`));
  }

  wake(): void {
    this.wantedAt = Date.now();
    this.endRest?.();
  }

  dispose(): void {
    this.disposed = true;
    this.client.dispose();
    this.endRest?.();
    this.hosted?.stop('its window closed');
  }

  private show(snapshot: Snapshot, trouble?: string): void {
    this.snapshot = snapshot;
    this.trouble = trouble;
    this.changed.emit();
  }

  private async startHub(): Promise<void> {
    if (this.hasHadHub) {
      const lostAt = Date.now();
      await pause(PURGE_GRACE_MS);
      if (!this.disposed && this.wantedAt < lostAt && !existsSync(this.paths.data)) await this.rest();
    }
    if (this.disposed) return;
    const hub = await this.hostHub();
    if (this.disposed) hub?.stop('its window closed');
    if (!hub) return;
    this.hosted = hub;
    void hub.stopped.then(() => {
      if (this.hosted === hub) this.hosted = undefined;
    });
  }

  /** After a purge an open window must not bring the files back. It waits until someone uses TaskBell again. */
  private async rest(): Promise<void> {
    const { data } = this.paths;
    const watcher = watch(this.machine.home, (_change, name) => {
      if (name === basename(data) && existsSync(data)) this.endRest?.();
    }).on('error', () => watcher.close());
    await new Promise<void>((resolve) => {
      this.endRest = resolve;
      this.log(`${data} was removed. This window hosts no hub until TaskBell is used again.`);
      this.show(NOTHING);
      if (existsSync(data)) resolve();
    });
    this.endRest = undefined;
    watcher.close();
  }
}
