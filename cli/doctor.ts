import type { Command } from 'commander';
import { runDoctor } from '../core/doctor/doctor';
import { formatReport, hasFailures } from '../core/doctor/report';
import { thisMachine } from '../core/machine';
import { commandOverrides } from '../core/settings/overrides';

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check every link from each agent to the phone; the report is safe to share')
    .option('--json', 'print JSON')
    .action(doctor);
}

async function doctor({ json }: { json?: boolean }): Promise<void> {
  const machine = thisMachine();
  const sections = await runDoctor(machine, { overrides: commandOverrides(machine.env) });
  console.log(json ? JSON.stringify(sections, null, 2) : formatReport(sections));
  if (hasFailures(sections)) process.exitCode = 1;
}
