import type { Call } from './call';
import { accessesOf } from './file-access';
import { isTemporary, isWithin } from './places';

/** Each later path is compared with each move, so these keep the cost in step with the command's length. */
const MAX_MOVES = 16;
const MAX_PATH_LENGTH = 300;

/** Remembers what a command moved to a temp folder: deleting it there loses it all the same. */
export class Moves {
  private moves: { from: string; to: string }[] = [];

  /** Notes what a call moves, and returns the origins of the moved files that it deletes. */
  follow(call: Call): string[] {
    if (call.program !== 'mv' && this.moves.length === 0) return [];
    const accesses = accessesOf(call).filter(({ path }) => path.length < MAX_PATH_LENGTH);
    const isDeleted = (to: string): boolean =>
      accesses.some(({ mode, path, deep }) => mode === 'delete' && deep && isWithin(to, path));
    const lost = this.moves.filter(({ to }) => isDeleted(to)).map(({ from }) => from);
    // What is moved or copied out again is safe.
    const sources = accesses.filter(({ mode }) => mode === 'alter' || mode === 'copy').map(({ path }) => path);
    this.moves = this.moves.filter(({ to }) => !isDeleted(to) && !sources.some((source) => isWithin(source, to)));
    const to = accesses.find(({ mode }) => mode === 'write')?.path;
    if (call.program === 'mv' && to !== undefined && isTemporary(to, call.places))
      this.moves = [...this.moves, ...sources.map((from) => ({ from, to }))].slice(0, MAX_MOVES);
    return lost;
  }
}
