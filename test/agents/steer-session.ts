import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentId, LaunchOptions } from '../rig/agents/agent';
import { APPROVALS_LOG, HOOK_LOG } from '../rig/hook-calls';
import type { Action, Step } from '../rig/models/scripted-model';
import type { Sandbox } from '../rig/sandbox';
import { until } from '../rig/until';
import { setUpAgent } from './set-up';

export type Steered = Awaited<ReturnType<typeof steer>>;

/** One terminal UI that a whole suite shares, with the phone beside it. */
export async function steer(
  id: AgentId,
  config: Record<string, string>,
  prepare: (set: Awaited<ReturnType<typeof setUpAgent>>) => LaunchOptions | Promise<LaunchOptions> = () => ({}),
) {
  const set = await setUpAgent(id, { FOLLOW_UPS: '1', ...config });
  const { sandbox, agent, card } = set;
  const terminal = await agent.openTerminal(await prepare(set));
  let turns = 0;
  let phoneDelayMs = 0;
  return {
    ...set,
    terminal,
    configure(changes: Record<string, string>) {
      sandbox.writeConfig(changes);
      phoneDelayMs = Number(changes.PHONE_DELAY ?? 0) * 1000;
    },
    /** Being away is nothing but time without input. */
    whenAway: (action: Action) => () => sleep(phoneDelayMs, action),
    inProject: (name: string) => join(sandbox.project, name),
    /** Begins a turn. The result waits for its done card, and for the hooks to end. */
    async turn(...steps: Step[]) {
      const last = `End of turn ${++turns}.`;
      agent.model.play([...steps, { text: last }]);
      await terminal.submit(`Begin turn ${turns}`);
      return async () => {
        const done = await card(last);
        await hooksEnd(sandbox, /gate|prompt|tool|event/);
        return done;
      };
    },
    /** The audit log's lines about this command, once there is one. */
    audited: (command: string) =>
      until(
        `"${command}" in the audit log`,
        () => {
          const lines = sandbox.readJsonLines(APPROVALS_LOG).filter((line) => line.command === command);
          return (
            lines.length > 0 &&
            lines.map(({ outcome, surface, delivery }) => [outcome, surface, delivery].join(' ').trim())
          );
        },
        { seen: () => sandbox.readJsonLines(APPROVALS_LOG) },
      ),
  };
}

export function hooksEnd(sandbox: Sandbox, roles: RegExp) {
  const left = () =>
    sandbox.processes().filter(({ command }) => roles.test(/ hook \S+ (\w+)/.exec(command)?.[1] ?? ''));
  return until(`no ${roles} hook to be left`, () => left().length === 0, {
    seen: () => [left(), sandbox.readJsonLines(HOOK_LOG).slice(-5)],
  });
}
