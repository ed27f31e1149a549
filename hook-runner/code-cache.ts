// The loader's code cache holds what earlier calls have compiled: the first that went each of the usual ways.

let offer: { kind: string; more: () => unknown } | undefined;

/** Says which way this call went. `more` runs only if the cache is about to be saved. */
export function offerForCache(kind: string, more: () => unknown = () => {}): void {
  offer = { kind, more };
}

/** For the loader. A call that went no usual way, such as a self-check, would only make the cache slower to read. */
export function kindOfRun(): string | undefined {
  return offer?.kind;
}

export function compileMore(): void {
  offer?.more();
}
