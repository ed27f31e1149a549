// Sample commands, from the gate's test data. They are only ever payloads.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../test/rig/sandbox';

export const ORDINARY = read('gate-wide', ({ kind }) => kind === 'everyday');
export const RISKY = read('gate-dev', ({ risky }) => risky);

/** Steps through the whole list, which is sorted by subject. */
export function pick(commands: string[], round: number): string {
  return commands[(round * 37) % commands.length]!;
}

function read(name: string, fits: (sample: { kind: string; risky: boolean }) => boolean): string[] {
  const lines = readFileSync(join(ROOT, `test/fixtures/${name}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  return lines
    .map((line) => JSON.parse(line))
    .filter((sample) => fits(sample) && sample.shell === 'bash' && !sample.command.includes('/home/dev'))
    .map(({ command }) => command);
}
