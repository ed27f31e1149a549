import { systemClock } from '../core/clock';

/** The work's result, or `late` once the wall clock has reached `time`. */
export function until<T>(time: number, work: Promise<T>, late: T): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = systemClock.at(time, () => resolve(late));
    work.finally(cancel).then(resolve, reject);
  });
}
