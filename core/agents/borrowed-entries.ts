// Some agents also run another agent's hook entries, with payloads of their own. One event must give one ping.
import { layoutOf } from '../install/layout';
import type { Machine } from '../machine';
import { readIfPresent } from '../private-files';
import type { Role } from './hooks';
import { Payload } from './payload';
import { ADAPTERS, hasHooks, type HookedAdapter } from './registry';

/** The agent that sent this payload to an entry of `owner`. */
export function trueCaller(owner: HookedAdapter, payload: Payload, machine: Machine): HookedAdapter {
  const borrower = ADAPTERS.filter(hasHooks).find(
    ({ hooks: { borrows } }) => borrows?.from === owner.id && borrows.recognises(payload, machine),
  );
  return borrower ?? owner;
}

/** Whether the borrower has an entry of its own for this role, which gets the same event. In doubt it has none. */
export async function defersToOwnEntry({ id, hooks }: HookedAdapter, role: Role, machine: Machine): Promise<boolean> {
  const file = hooks.borrows?.ownEntries(machine);
  if (file === undefined) return false;
  try {
    // A repository could point a variable at a file of its own, and so switch the gate off.
    if (file !== hooks.borrows?.ownEntries({ ...machine, env: {} }) && !wasSetUp(file, machine)) return false;
    const { stripComments } = await import('./json-comments');
    const entry = new RegExp(`taskbell.*\\bhook\\W+${id}\\W+${role}\\b`);
    return entry.test(stripComments(readIfPresent(file) ?? ''));
  } catch {
    return false;
  }
}

function wasSetUp(file: string, machine: Machine): boolean {
  const ledger = Payload.parse(readIfPresent(layoutOf(machine).ledger) ?? '');
  return ledger?.at('files').has(file) ?? false;
}
