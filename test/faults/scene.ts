import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathsOf } from '../../core/paths';
import type { Child, ChildOptions } from '../rig/child';
import { APPROVALS_LOG, beforeCommand, HOOK } from '../rig/hook-calls';
import { machineOf } from '../rig/hub-client';
import { type Ntfy, startNtfy } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { needs } from '../rig/programs';
import { type Config, createSandbox, ROOT, type Sandbox, type SandboxOptions } from '../rig/sandbox';
import { until } from '../rig/until';

export const PROBE = join(__dirname, 'probe.cjs');
const HUB = join(ROOT, 'dist/hub.cjs');
export const RISKY = 'git reset --hard HEAD';

export const pathsIn = (sandbox: Sandbox) => pathsOf(machineOf(sandbox));
export const stateFile = (sandbox: Sandbox, ...names: string[]) => join(pathsIn(sandbox).hub, ...names);
export const hubLog = (sandbox: Sandbox) => sandbox.readJsonLines(pathsIn(sandbox).hubLog);
export const hubStarts = (sandbox: Sandbox) => hubLog(sandbox).filter(({ message }) => message === 'started');
export const audited = (sandbox: Sandbox) => sandbox.readJsonLines(APPROVALS_LOG).map(({ outcome }) => outcome);

/** Call first in a `describe`. It returns a way to get a machine and a phone on a topic of their own. */
export function withNtfy() {
  needs('ntfy');
  let ntfy: Ntfy;
  before(async () => {
    ntfy = await startNtfy();
  });
  return async (config: Config = {}, home?: SandboxOptions['home']) => {
    ntfy.newTopic();
    const [sandbox, phone] = await Promise.all([
      createSandbox({ config: { ...ntfy.config, ...config }, home }),
      startPhone(ntfy),
    ]);
    return { ntfy, sandbox, phone };
  };
}

/** The built hook, as Claude Code calls it before a command. The command is only ever data. */
export function gate(sandbox: Sandbox, command = RISKY, hook = HOOK): Child {
  const input = JSON.stringify(beforeCommand(sandbox, command));
  return sandbox.spawn(process.execPath, [hook, 'claude-code', 'gate'], { input });
}

/** `none` leaves the command to the agent's own permissions. */
async function verdictOf(hook: Child): Promise<{ decision: string; reason: string }> {
  const { stdout, stderr, code } = await until('the hook to end', () => hook.result, { timeoutMs: 30_000 });
  assert.equal(code, 0, stderr);
  const output = stdout && JSON.parse(stdout).hookSpecificOutput;
  return { decision: output.permissionDecision ?? 'none', reason: output.permissionDecisionReason ?? '' };
}

export async function assertVerdict(hook: Child, decision: 'allow' | 'deny' | 'none', reason = /^/): Promise<void> {
  const verdict = await verdictOf(hook);
  assert.equal(verdict.decision, decision, verdict.reason);
  assert.match(verdict.reason, reason);
}

export const probeEnv = (sandbox: Sandbox) => ({ PROBE_LOG: join(sandbox.root, 'probe.log') });
export const probed = (sandbox: Sandbox) => sandbox.readJsonLines(probeEnv(sandbox).PROBE_LOG);

/** The built hub with the probe in it and a capped heap, once it has the seat or has died. */
export async function startProbedHub(sandbox: Sandbox, env?: ChildOptions['env']): Promise<Child> {
  const flags = ['--expose-gc', '--max-old-space-size=160', '--require', PROBE];
  const hub = sandbox.spawn(process.execPath, [...flags, HUB], { env: { ...probeEnv(sandbox), ...env } });
  await until('the election', () => hub.stdout || hub.result);
  return hub;
}
