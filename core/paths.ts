import { join } from 'node:path';
import type { Machine } from './machine';

export interface Paths {
  /** The runtime, the launcher and the hub's state. */
  data: string;
  /** The hub's state and socket. Per host, since homes can be shared. */
  hub: string;
  settings: string;
  config: string;
  rules: string;
  approvalsLog: string;
  hookLog: string;
  hubLog: string;
}

/** From the home folder alone: some agents strip the environment, and a repository can set XDG variables. */
export function pathsOf(machine: Pick<Machine, 'home' | 'host'>): Paths {
  const { home } = machine;
  const data = join(home, '.taskbell');
  // On demand, like the host's name.
  const hub = (): string => join(data, 'hub', shortHost(machine.host).replace(/[^\w-]/g, '_'));
  const settings = join(home, '.config', 'taskbell');
  return {
    data,
    get hub() {
      return hub();
    },
    settings,
    config: join(settings, 'config'),
    rules: join(settings, 'rules'),
    approvalsLog: join(settings, 'approvals.log'),
    hookLog: join(settings, 'hook.log'),
    get hubLog() {
      return join(hub(), 'hub.log');
    },
  };
}

/** Without the domain, which a laptop changes with each network that it joins. */
export function shortHost(host: string): string {
  return host.split('.')[0] || 'localhost';
}
