import {
  closeSync,
  fstatSync,
  type FSWatcher,
  ftruncateSync,
  openSync,
  readFileSync,
  unlinkSync,
  watch,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../errors';
import { parseJson } from '../json';
import { listIfPresent, makePrivateFolder, unlessMissing } from '../private-files';
import { RETURN_WITHIN_MS } from './askers';
import { LONGEST_CALL } from './connection';
import { DroppedCall } from './protocol';
import type { Log } from './store';

/** The hub's end of a `Drop`. A call that gets no reply here comes again on the socket, which says what is wrong. */
export class DropBox {
  private watcher: FSWatcher | undefined;

  /** `take` returns the reply, or nothing if the call must be made again. */
  constructor(
    private readonly folder: string,
    private readonly take: (call: DroppedCall) => object | undefined,
    private readonly isHeld: () => boolean,
    private readonly log: Log,
  ) {
    this.attempt(() => {
      makePrivateFolder(folder);
      this.watcher = watch(folder, () => this.empty()).on('error', () => this.dispose());
    });
  }

  /** Oldest first. */
  empty(): void {
    this.attempt(() => {
      for (const name of listIfPresent(this.folder).toSorted())
        this.attempt(() => unlessMissing(() => this.open(name)));
    });
  }

  dispose(): void {
    this.watcher?.close();
  }

  private open(name: string): void {
    const file = join(this.folder, name);
    const [, leftAt] = /^(\d+)-\d+$/.exec(name) ?? [];
    if (!leftAt) return;
    // Its hook was killed while no hub ran.
    if (Math.abs(Date.now() - Number(leftAt)) > RETURN_WITHIN_MS) return unlinkSync(file);
    const descriptor = openSync(file, 'r+');
    try {
      const { size } = fstatSync(descriptor);
      const line = size > 0 && size <= LONGEST_CALL ? readFileSync(descriptor, 'utf8') : '';
      // It is still being written.
      if (!line.endsWith('\n') || !this.isHeld()) return;
      unlinkSync(file);
      const call = parseJson(line, DroppedCall);
      const reply = call && this.take(call);
      if (reply) writeReply(descriptor, reply);
    } finally {
      closeSync(descriptor);
    }
  }

  private attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.log('left a dropped call to the socket', { cause: messageOf(error) });
    }
  }
}

/** On a full disk an emptied file stands for the reply. With no sign at all, the hook would make its call again. */
function writeReply(descriptor: number, reply: object): void {
  try {
    writeFileSync(descriptor, `${JSON.stringify(reply)}\n`);
  } catch {
    ftruncateSync(descriptor);
  }
}
