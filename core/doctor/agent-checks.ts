import type { Adapter, ConfigEntry } from '../agents/adapter';
import { ROLES } from '../agents/hooks';
import { ADAPTERS } from '../agents/registry';
import { wordsOf } from '../install/launcher';
import { obstaclesOf, projectObstacles } from '../install/obstacles';
import { probeOf } from '../install/probe';
import { filesInUse, filesOf, isRegisteredIn, planFile, setupOf } from '../install/registration';
import { goalOf } from '../install/setup';
import { isTable } from '../install/values';
import { type HookRecord, lastHeard, readHookCalls } from '../logs/hook-history';
import { pathsOf } from '../paths';
import { readSettings } from '../settings/settings';
import { describeAge, type Examination, type Finding } from './finding';
import { checkSkippedHooks } from './skipped-hooks';
import { type Invocation, tryHook, tryMcp } from './trial';

/** One agent after another, so that a dozen Nodes do not start at once. */
export async function checkAgents(examination: Examination): Promise<Finding[]> {
  const { machine, taskbell } = examination;
  const heard = lastHeard(readHookCalls(pathsOf(machine)));
  const registered = ADAPTERS.filter((adapter) => filesOf(machine, adapter).some(isRegisteredIn));
  const findings: Finding[] = [];
  for (const adapter of ADAPTERS) {
    if (registered.includes(adapter)) {
      const own = await checkAgent(examination, adapter, heard.get(adapter.id));
      findings.push(...own.map((finding) => ({ ...finding, text: `${adapter.name}: ${finding.text}` })));
    } else if (adapter.detect(machine, probeOf(machine))) {
      findings.push({
        state: 'note',
        text: `${adapter.name}: found, but not registered.`,
        fix: `Run: ${taskbell} setup --agents ${adapter.id}`,
      });
    }
  }
  if (registered.length === 0)
    findings.unshift({ state: 'warning', text: 'No agent is registered.', fix: `Run: ${taskbell} setup` });
  return findings;
}

async function checkAgent(
  { machine, taskbell }: Examination,
  adapter: Adapter,
  last: HookRecord | undefined,
): Promise<Finding[]> {
  // Agents do not see this command's environment.
  const approvals = readSettings(pathsOf(machine).config).get('APPROVALS');
  const fix = `Run: ${taskbell} setup --agents ${adapter.id}`;
  const files = filesInUse(machine, adapter);
  const changes = files.map((target) => planFile(machine, target, goalOf(approvals ?? false)));
  const findings = changes.flatMap((change): Finding[] => {
    if (change.action === 'unchanged') return [];
    if (change.action === 'failed') return [{ state: 'failed', text: change.problem }];
    return [
      {
        state: 'failed',
        text: `${change.file} does not have the right entries for approvals ${approvals ? 'on' : 'off'}.`,
        fix,
      },
    ];
  });
  if (files.length < filesOf(machine, adapter).length) {
    const text = 'it is set up only in a folder that a variable chose, and that variable is not set here.';
    findings.push({
      state: 'warning',
      text,
      fix: `If it also runs without, run: ${taskbell} setup --agents ${adapter.id}`,
    });
  }
  findings.push(...obstaclesOf(machine, adapter).map((text): Finding => ({ state: 'failed', text })));
  for (const text of projectObstacles(machine, adapter, process.cwd())) findings.push({ state: 'warning', text });

  const inPlace = changes.flatMap((change) => (change.action === 'unchanged' ? change.entries : []));
  const trials = await Promise.all(
    distinct(invocationsOf(inPlace)).map(async (invocation) => {
      const role = roleOf(invocation);
      const problem = await (role === 'mcp'
        ? tryMcp(machine, invocation)
        : tryHook(machine, invocation, adapter.id, role));
      return { part: PARTS[role], problem };
    }),
  );
  const working = [...new Set(trials.filter(({ problem }) => !problem).map(({ part }) => part))];
  if (working.length > 0) findings.push({ state: 'ok', text: `ran ${new Intl.ListFormat('en-GB').format(working)}.` });
  for (const { part, problem } of trials) {
    if (problem) findings.push({ state: 'failed', text: `${part} does not run: ${problem}`, fix });
  }

  const steps = adapter.nextSteps(setupOf(machine, approvals ?? false)).join(' ');
  // The agent answers for the folder that it reads now.
  const current = new Set(adapter.entries(setupOf(machine, true)).map(({ file }) => file));
  const hooks = invocationsOf(inPlace.filter(({ file }) => current.has(file)))
    .filter((invocation) => roleOf(invocation) !== 'mcp')
    .map((invocation) => ({ part: PARTS[roleOf(invocation)], command: invocation.command }));
  findings.push(...(await checkSkippedHooks(machine, adapter, hooks, steps)));
  if (last) return [...findings, { state: 'ok', text: `last heard from ${describeAge(last.time)}.` }];
  return [...findings, { state: 'warning', text: 'not heard from yet.', fix: steps }];
}

const PARTS = {
  mcp: 'the MCP server',
  event: 'the event hook',
  gate: 'the gate',
  prompt: 'the prompt hook',
  tool: 'the tool hook',
  wake: 'the follow-up hook',
};

function roleOf({ command, args = [] }: Invocation): keyof typeof PARTS {
  const words = wordsOf({ command, args });
  return ROLES.find((role) => new RegExp(` hook \\S+ ${role}\\b`).test(words)) ?? 'mcp';
}

function invocationsOf(entries: ConfigEntry[]): Invocation[] {
  return entries.flatMap((entry) => invocationsIn(entry.kind === 'file' ? JSON.parse(entry.text) : entry.value));
}

function distinct(all: Invocation[]): Invocation[] {
  return [...new Map(all.map((invocation) => [JSON.stringify(invocation), invocation])).values()];
}

function invocationsIn(value: unknown): Invocation[] {
  if (Array.isArray(value)) return value.flatMap(invocationsIn);
  if (!isTable(value)) return [];
  const [command, ...args] = [value.command ?? value.bash ?? value.powershell, value.args ?? []].flat();
  if (typeof command !== 'string') return Object.values(value).flatMap(invocationsIn);
  return [args.length > 0 ? { command, args: args.map(String) } : { command }];
}
