import { resolve } from 'node:path';
import type { Machine } from '../machine';
import { KEYS } from '../settings/keys';
import type { SettingChanges } from '../settings/save';
import type { Settings } from '../settings/settings';

/** An editor's own proxy settings, which come before the variables. */
export interface EditorProxy {
  proxy?: string;
  noProxy?: string;
}

const NETWORK_KEYS = ['HTTPS_PROXY', 'NO_PROXY', 'NODE_EXTRA_CA_CERTS'] as const;

/** The hub starts with a bare environment, so what it needs to reach the server is saved. A saved value is the user's. */
export function networkChanges({ env }: Machine, saved: Settings, editor: EditorProxy = {}): Record<string, string> {
  const candidates = {
    HTTPS_PROXY: [editor.proxy, env.HTTPS_PROXY, env.https_proxy],
    NO_PROXY: [editor.noProxy, env.NO_PROXY, env.no_proxy],
    NODE_EXTRA_CA_CERTS: [env.NODE_EXTRA_CA_CERTS && resolve(env.NODE_EXTRA_CA_CERTS)],
  };
  const changes: Record<string, string> = {};
  for (const name of NETWORK_KEYS) {
    const usable = candidates[name].find((text) => text && KEYS[name].read(text));
    if (usable && saved.sourceOf(name) === 'default') changes[name] = usable;
  }
  return changes;
}

/** The proxy among settings that are to be saved, without its login, for telling the user. */
export function proxyHostIn(changes: SettingChanges): string | undefined {
  const proxy = KEYS.HTTPS_PROXY.read(changes.HTTPS_PROXY ?? '');
  return proxy ? new URL(proxy).host : undefined;
}
