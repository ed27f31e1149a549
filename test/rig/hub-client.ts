import { hostname } from 'node:os';
import { join } from 'node:path';
import { detachedClient } from '../../core/hub/detached';
import type { Snapshot } from '../../core/hub/snapshot';
import type { Machine } from '../../core/machine';
import type { Answer } from '../../core/requests/outcome';
import { onCleanup } from './cleanup';
import { ROOT, type Sandbox } from './sandbox';
import { until } from './until';

export function machineOf(sandbox: Sandbox): Machine {
  return { home: sandbox.home, host: hostname(), platform: process.platform, env: sandbox.env };
}

/** A client of the sandbox's hub, which starts the built one when there is none. */
export function hubClient(sandbox: Sandbox, bundles = join(ROOT, 'dist')) {
  const client = detachedClient(machineOf(sandbox), bundles);
  onCleanup(() => client.dispose());
  return client;
}

/** A person at the desk: sees the hub's state and answers as the editor does. */
export function sitAtDesk(sandbox: Sandbox) {
  const client = hubClient(sandbox);
  let snapshot: Snapshot | undefined;
  client.watch({ onSnapshot: (latest) => (snapshot = latest) });
  const sees = <T>(what: string, find: (snapshot: Snapshot) => T | undefined | false) =>
    until(what, () => snapshot && find(snapshot), { seen: () => snapshot });
  return {
    client,
    sees,
    /** The oldest open request, once there is one. */
    request: () => sees('an open request', ({ open }) => open[0]),
    outcomeOf: (id: string) =>
      sees('an outcome', ({ recent }) => recent.find(({ request }) => request.id === id)?.outcome),
    answer: (id: string, answer: Answer) => client.call('answer', { id, answer, surface: 'editor' }),
  };
}
