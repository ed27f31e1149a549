import { useCallback, useState } from 'preact/hooks';

/** Renders the calling component again, for state that lives outside it. */
export function useRedraw(): () => void {
  const [, setCount] = useState(0);
  return useCallback(() => setCount((count) => count + 1), []);
}
