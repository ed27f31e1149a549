import { type Command, InvalidArgumentError } from 'commander';
import { adapterById } from '../core/agents/registry';
import { type Decision, readDecisions } from '../core/logs/approvals-history';
import { type HookRecord, readHookCalls } from '../core/logs/hook-history';
import { thisMachine } from '../core/machine';
import { pathsOf } from '../core/paths';
import { headline, visibleCommand } from '../core/text';

export function addLog(program: Command): void {
  program
    .command('log')
    .description("show the gate's decisions, oldest first")
    .option('-n, --last <count>', 'how many to show', readCount, 20)
    .option('--hooks', 'show what each hook call did, or why it did nothing')
    .option('--json', 'print JSON')
    .action(log);
}

function log({ last, hooks, json }: { last: number; hooks?: boolean; json?: boolean }): void {
  const paths = pathsOf(thisMachine());
  const print = <T>(rows: T[], describe: (row: T) => string, none: string): void =>
    console.log(json ? JSON.stringify(rows, null, 2) : rows.map(describe).join('\n') || none);
  if (hooks) print(readHookCalls(paths, last), describeCall, 'No agent has called a hook yet.');
  else print(readDecisions(paths, last), describeDecision, 'The gate has made no decision yet.');
}

function describeDecision(decision: Decision): string {
  const { time, agent, project, command, reason, outcome, surface, scope, delivery, note } = decision;
  const how = `${outcome}${scope === 'session' ? ' for the session' : ''}${surface ? ` (${surface})` : ''}${delivery === 'failed' ? ', not delivered' : ''}`;
  return [
    `${localTime(time)}  ${how}  ${nameOf(agent)} · ${headline(project, 60)}`,
    ...(command ? visibleCommand(command).split('\n') : []).map((line) => `  $ ${line}`),
    `  It ${headline(reason, 500)}.`,
    ...(note ? [`  Note: ${headline(note, 500)}`] : []),
  ].join('\n');
}

function describeCall({ time, agent, role, hook, result, detail }: HookRecord): string {
  return `${localTime(time)}  ${nameOf(agent)}  ${headline(`${hook ?? role}: ${result}, ${detail}`, 500)}`;
}

function nameOf(agent: string): string {
  return adapterById(agent)?.name ?? headline(agent, 40);
}

/** Swedish dates have the ISO order. */
function localTime(time: string): string {
  return new Date(time).toLocaleString('sv-SE');
}

function readCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0');
  return Number(text);
}
