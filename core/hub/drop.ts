// A hook's quick way to the hub: a file. Loading and starting node:net would take a third of a hook's time.
import { closeSync, fstatSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Payload } from '../agents/payload';
import type { Paths } from '../paths';
import { PRIVATE_FILE } from '../private-files';
import type { DroppedCall } from './protocol';

/** A hub at rest replies in a millisecond or two. A busy one is better waited for on its socket. */
const MOST_LOOKS = 100;
const LOOK_EVERY_MS = 0.1;
const NO_ROOM = JSON.stringify({ did: 'the hub took it, but the disk had no room for its reply' });

/**
 * One call, left as a line in the hub's drop box. The hub takes it by deleting the file, and adds its reply as a second
 * line, which the open descriptor still reads. With no reply, the caller makes the same call on the socket.
 */
export class Drop {
  private readonly file: string;
  private descriptor: number | undefined;
  private received = '';

  constructor(paths: Paths, call: DroppedCall) {
    this.file = join(dropsFolder(paths), `${Date.now()}-${process.pid}`);
    try {
      this.descriptor = openSync(this.file, 'wx+', PRIVATE_FILE);
      // Also when the hook gives up on a frozen hub.
      process.once('exit', () => this.withdraw());
      writeFileSync(this.descriptor, `${JSON.stringify(call)}\n`);
    } catch {
      // No hub keeps a drop box here, or the disk is full.
      this.close();
    }
  }

  get reply(): Payload | undefined {
    return Payload.parse(this.received);
  }

  /** Blocks, since a timer is too coarse and a hook has nothing else to do. */
  awaitReply(): void {
    const unchanging = new Int32Array(new SharedArrayBuffer(4));
    for (let look = 0; this.descriptor !== undefined && look < MOST_LOOKS; look++) {
      Atomics.wait(unchanging, 0, 0, LOOK_EVERY_MS);
      if (this.readReply(this.descriptor)) return;
    }
  }

  /** Returns the reply, if the hub has given one. A hub empties its box before it greets, so after that none will come. */
  withdraw(): Payload | undefined {
    const { descriptor } = this;
    if (descriptor !== undefined && !this.readReply(descriptor) && fstatSync(descriptor).size === 0) {
      this.received = NO_ROOM;
    }
    this.close();
    return this.reply;
  }

  private close(): void {
    const { descriptor } = this;
    if (descriptor === undefined) return;
    this.descriptor = undefined;
    if (!this.received) rmSync(this.file, { force: true });
    closeSync(descriptor);
  }

  private readReply(descriptor: number): boolean {
    this.received += readFileSync(descriptor, 'utf8');
    return this.received.endsWith('\n');
  }
}

/** Only Linux tells a folder's watcher at once. */
export function hasDropBox(platform: NodeJS.Platform): boolean {
  return platform === 'linux';
}

/** Each file's name starts with the time at which it was left. */
export function dropsFolder(paths: Paths): string {
  return join(paths.hub, 'drops');
}
