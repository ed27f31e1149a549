type Cleanup = () => unknown;

const scopes: Cleanup[][] = [[]];
const lastResorts: (() => void)[] = [];

process.on('exit', () => lastResorts.reverse().forEach((run) => run()));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

/** Runs `cleanup` when the current test ends or, if called from `before`, when its suite does. Latest first. */
export function onCleanup(cleanup: Cleanup): void {
  scopes.at(-1)!.push(cleanup);
}

/** For Ctrl-C or a crash, which leave no time for anything asynchronous. */
export function onExit(lastResort: () => void): void {
  lastResorts.push(lastResort);
}

export function openScope(): void {
  scopes.push([]);
}

/** Mocha calls this by itself. A script that borrows the rig calls it once, at its end. */
export async function closeScope(): Promise<void> {
  const cleanups = scopes.length > 1 ? scopes.pop()! : scopes[0]!.splice(0);
  const failures: unknown[] = [];
  for (const cleanup of cleanups.reverse()) {
    try {
      await cleanup();
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}
