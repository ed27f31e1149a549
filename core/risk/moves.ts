import type { Call } from './call';
import { type Access, accessesOf } from './file-access';
import { hasArgument, matchesGlob } from './pattern';
import { isTemporary, nameOf } from './places';

/** Each later path is compared with each move, so these keep the cost in step with the command's length. */
const MAX_MOVES = 16;
const MAX_PATH_LENGTH = 300;
const COST_OF_LOOK = 200;

interface Move {
  from: string;
  /** The names along each path where it may lie now: `mv a b` gives b, or b/a if b is a folder. */
  spots: string[][];
}

/** Remembers what a command moved to a temp folder: deleting it there loses it all the same. */
export class Moves {
  private moves: Move[] = [];

  /** `spend` draws on the command's budget of work. */
  constructor(private readonly spend: (units: number) => void) {}

  /** Notes what a call moves, and returns its deletes of moved files, each under the path that it came from. */
  follow(call: Call): Access[] {
    const isMove = call.program === 'mv';
    if (!isMove && this.moves.length === 0) return [];
    const accesses = accessesOf(call).filter(({ path }) => path.length < MAX_PATH_LENGTH);
    const having = (mode: Access['mode']): Access[] => accesses.filter((access) => access.mode === mode);
    const [deletes, sources, writes] = [having('delete'), having(isMove ? 'alter' : 'copy'), having('write')];
    const lost = deletes.flatMap((access) => this.traced(access));
    const staysInTemp = writes.some(({ path }) => isTemporary(path, call.places));
    const arrivals = isMove && staysInTemp ? this.arrivals(call, sources, writes[0]?.path ?? '') : [];
    // What is moved or copied out of temp again is safe.
    const taken = isMove || !staysInTemp ? takenWhole(call, sources).flatMap((one) => this.traced(one)) : [];
    const whole = [...lost.filter(({ deep }) => deep), ...taken].filter(
      ({ path, move }) => path === move.from || path === `${move.from}/*`,
    );
    const ended = new Set(whole.map(({ move }) => move));
    this.moves = [...this.moves.filter((move) => !ended.has(move)), ...arrivals].slice(0, MAX_MOVES);
    return lost;
  }

  private arrivals({ args, places }: Call, sources: Access[], target: string): Move[] {
    const isFolder = sources.length > 1 || args.at(-1)?.endsWith('/');
    return sources.flatMap((source) => {
      const spots = [`${target}/${nameOf(source.path)}`, ...(isFolder ? [] : [target])]
        .filter((spot) => isTemporary(spot, places))
        .map(namesAlong);
      const origins = isTemporary(source.path, places) ? this.traced(source) : [source];
      return origins.map(({ path }) => ({ from: path, spots }));
    });
  }

  /** The same access as it would have been before each move that it touches. */
  private traced(access: Access): (Access & { move: Move })[] {
    this.spend(this.moves.length * COST_OF_LOOK);
    const names = namesAlong(access.path);
    const isTouched = (spot: string[]): boolean =>
      (access.deep || names.length >= spot.length) &&
      spot.slice(0, names.length).every((name, at) => mayBeSame(name, names[at] ?? ''));
    return this.moves.flatMap((move) => {
      const spot = move.spots.find(isTouched);
      return spot ? { ...access, move, path: [move.from, ...access.path.split('/').slice(spot.length)].join('/') } : [];
    });
  }
}

/** A link is no copy, and a plain `cp` passes over the folders that a glob with no file ending may match. */
function takenWhole({ program, args }: Call, sources: Access[]): Access[] {
  if (program === 'ln') return [];
  const skipsFolders = program === 'cp' && !hasArgument(args, '-r|-R|-a|--recursive|--archive');
  return skipsFolders ? sources.filter(({ path }) => !/\*[^.]*$/.test(path)) : sources;
}

function namesAlong(path: string): string[] {
  return path.toLowerCase().split('/');
}

function mayBeSame(one: string, other: string): boolean {
  return matchesGlob(one, other) || matchesGlob(other, one);
}
