import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Child } from '../test/rig/child';
import type { Sandbox } from '../test/rig/sandbox';
import { median, ms, printRow } from './table';

export interface Run {
  child: Child;
  /** By `performance.now()`, like every time here. */
  began: number;
  /** When the process ended, which it must do with status 0. */
  ended: Promise<number>;
}

/** A row of the table. Without `atMost` it has no target. */
export interface Row {
  what: string;
  atMost?: number;
}

/** Not counted: the first calls write the code caches. */
const WARM_UPS = 3;
/** Lets the hub and ntfy finish with one sample before the next is timed. */
const SETTLE_MS = 25;

export function start(sandbox: Sandbox, command: string, args: string[], input?: string): Run {
  const child = sandbox.spawn(command, args, { input });
  // Forking this large process would add the same time to both sides of a ratio, and so flatter it.
  const began = performance.now();
  const ended = child.done.then(({ code, stderr }) => {
    assert.equal(code, 0, `${args.join(' ')} failed: ${stderr}`);
    return performance.now();
  });
  return { child, began, ended };
}

export async function durationOf({ began, ended }: Run): Promise<number> {
  return (await ended) - began;
}

/** Takes `sample`, which gives one duration for each row, in turn with an empty Node script, and prints the ratios. */
export async function compare(
  sandbox: Sandbox,
  rounds: number,
  rows: Row[],
  sample: (round: number) => Promise<number[]>,
): Promise<void> {
  const empty = sandbox.write('../empty.cjs', '');
  const taken = await medians(rounds, async (round) => {
    const baseline = await durationOf(start(sandbox, process.execPath, [empty], ''));
    await sleep(SETTLE_MS);
    return [baseline, ...(await sample(round))];
  });
  for (const [index, { what, atMost }] of rows.entries()) {
    const [own, baseline] = [taken[index + 1]!, taken[0]!];
    const ratio = (own / baseline).toFixed(2);
    const target = atMost === undefined ? undefined : { value: Number(ratio), atMost, unit: 'x' };
    printRow(what, `${ratio}x`, `${ms(own)} / ${ms(baseline)}`, target);
  }
}

/** The median of each of the figures that `sample` gives. */
export async function medians(rounds: number, sample: (round: number) => Promise<number[]>): Promise<number[]> {
  const samples: number[][] = [];
  for (let round = 0; round < WARM_UPS + rounds; round++) {
    await sleep(SETTLE_MS);
    samples.push(await sample(round));
  }
  return samples[0]!.map((_, index) => median(samples.slice(WARM_UPS).map((figures) => figures[index]!)));
}
