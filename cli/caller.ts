import type { HubClient } from '../core/hub/client';
import { detachedClient } from '../core/hub/detached';
import { thisMachine } from '../core/machine';
import { pathsOf } from '../core/paths';
import type { Overrides, Source } from '../core/requests/origin';
import { describeOwnTerminal } from '../core/sessions/terminal';
import { commandOverrides } from '../core/settings/overrides';
import { readSettings, type Settings } from '../core/settings/settings';

/** A command that a person or script runs, as the hub sees it. */
export interface Caller {
  hub: HubClient;
  source: Source;
  overrides: Overrides;
  settings: Settings;
}

/** Refuses invalid settings, and lets go of the hub when the work is done. */
export async function asCaller<T>(name: string, work: (caller: Caller) => Promise<T>): Promise<T> {
  const machine = thisMachine();
  const overrides = commandOverrides(machine.env);
  const settings = readSettings(pathsOf(machine).config, overrides).requireValid();
  const source = { agent: 'cli', agentName: name, cwd: process.cwd(), terminal: describeOwnTerminal(machine) };
  const hub = detachedClient(machine);
  try {
    return await work({ hub, source, overrides, settings });
  } finally {
    hub.dispose();
  }
}
