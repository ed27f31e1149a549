// One product with two agents: Devin now, and Cascade in old installs.
import type { Adapter } from './adapter';
import { cascadeEntries, cascadeFolder, cascadeHooks, isCascade } from './cascade';
import { devinConfig, devinEntries, devinFolder, devinHooks } from './devin';
import type { Hooks } from './hooks';
import type { Payload } from './payload';

export const windsurf: Adapter = {
  id: 'windsurf',
  name: 'Windsurf / Devin',
  detect: (machine, probe) =>
    [devinFolder(machine), cascadeFolder(machine)].some((folder) => probe.exists(folder)) ||
    ['devin', 'windsurf'].some((program) => probe.isOnPath(program)),
  entries: (setup) => [
    ...devinEntries(setup),
    ...(setup.probe.exists(cascadeFolder(setup.machine)) ? cascadeEntries(setup) : []),
  ],
  nextSteps: () => ['Restart Windsurf or Devin. It runs no hooks in Restricted Mode.'],
  // An event that Devin does not know voids the file, and this is the one that gets copied from Claude Code.
  hooksOffSwitch: { path: ['hooks', 'Notification'] },
  hookSettings: (machine) => [
    '.config/devin/config.json',
    '.devin/config.json',
    '.devin/config.local.json',
    '.devin/hooks.v1.json',
    '.windsurf/hooks.json',
    '.codeium/hooks.json',
    '.codeium/windsurf/hooks.json',
    devinConfig(machine),
  ],
  hooks: {
    caller: (payload, machine) => hooksFor(payload).caller(payload, machine),
    action: (payload, machine) => hooksFor(payload).action(payload, machine),
    news: (payload) => hooksFor(payload).news(payload),
    // Both take Cascade's exit code as a deny, which serves when the payload does not say who is calling.
    reply: (verdict, payload) => (payload ? hooksFor(payload) : cascadeHooks).reply(verdict, payload),
    borrows: devinHooks.borrows,
  },
  // Cascade's limit is unknown, and Devin does not cancel a call that the user interrupts.
  mcp: { client: /windsurf|devin/i, waitSeconds: 50 },
};

function hooksFor(payload: Payload): Hooks {
  return isCascade(payload) ? cascadeHooks : devinHooks;
}
