export type Cancel = () => void;

export interface Clock {
  now(): number;
  /** Calls back once the wall clock has reached `time`. */
  at(time: number, callback: () => void): Cancel;
}

/** Timers stand still while a laptop sleeps, so a long wait looks at the wall clock this often. */
const LONGEST_NAP_MS = 15_000;

export const systemClock: Clock = {
  now: () => Date.now(),
  at(time, callback) {
    const nap = (): ReturnType<typeof setTimeout> =>
      setTimeout(wake, Math.min(Math.max(time - Date.now(), 0), LONGEST_NAP_MS));
    const wake = (): void => {
      if (Date.now() >= time) callback();
      else timer = nap();
    };
    let timer = nap();
    return () => clearTimeout(timer);
  },
};

/** The work's result, or `late` once the wall clock has reached `time`. */
export function until<T>(time: number, work: Promise<T>, late: T): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = systemClock.at(time, () => resolve(late));
    work.finally(cancel).then(resolve, reject);
  });
}
