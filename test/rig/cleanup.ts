type Cleanup = () => unknown;

const scopes: Cleanup[][] = [[]];

let interrupted = false;
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => {
    // After Ctrl-C mocha signals its workers again.
    if (interrupted) return;
    interrupted = true;
    scopes.splice(0, scopes.length, scopes.flat());
    void closeScope().finally(() => process.exit(130));
  });
}

/** Runs `cleanup` when the current test ends or, if called from `before`, when its suite does. Latest first. */
export function onCleanup(cleanup: Cleanup): void {
  scopes.at(-1)!.push(cleanup);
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
