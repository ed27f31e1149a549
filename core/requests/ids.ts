/** Unique, not secret: the nonce is what guards a request. Loading node:crypto would slow every hook. */
export function newId(): string {
  const draw = (): string =>
    Math.floor(Math.random() * 36 ** 7)
      .toString(36)
      .padStart(7, '0');
  return draw() + draw();
}
