// What the browser keeps. Keys and logins stay for good, each under its own server; a draft stays with its tab.
import type { Place } from '../core/page/link';

export interface Slot {
  read(): string | undefined;
  /** False if the browser keeps nothing, as when it blocks site data. */
  write(value: string | undefined): boolean;
}

export const keySlot = ({ server, topic }: Place): Slot => slot(() => localStorage, `key ${server}/${topic}`);
export const loginSlot = (server: string): Slot => slot(() => localStorage, `login ${server}`);
export const workSlot = (id: string): Slot => slot(() => sessionStorage, `work ${id}`);

function slot(storage: () => Storage, name: string): Slot {
  const item = `taskbell ${name}`;
  return {
    read() {
      try {
        return storage().getItem(item) ?? undefined;
      } catch {
        return undefined;
      }
    },
    write(value) {
      try {
        if (value === undefined) storage().removeItem(item);
        else storage().setItem(item, value);
        return true;
      } catch {
        return false;
      }
    },
  };
}
