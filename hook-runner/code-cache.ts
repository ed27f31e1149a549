// The loader saves V8's code cache once, with whatever that one call has compiled. So it must be a typical call.

let offer: (() => unknown) | undefined;

/** Says that this call went the usual way. `compileMore` runs only if a cache is about to be saved. */
export function offerForCache(compileMore: () => unknown = () => {}): void {
  offer = compileMore;
}

/** Called by the loader. False means that it should wait for another call. */
export function prepareCache(): boolean {
  offer?.();
  return offer !== undefined;
}
