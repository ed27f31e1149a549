/** A figure's upper bound, in the figure's own unit. */
export interface Target {
  value: number;
  atMost: number;
  unit: string;
}

export function printRow(what: string, figure: string, detail = '', target?: Target): void {
  const verdict = target && `${target.value <= target.atMost ? 'met' : 'MISSED'}: ${target.atMost}${target.unit}`;
  console.log(`  ${what.padEnd(52)}${figure.padStart(9)}  ${(verdict ?? '').padEnd(16)}${detail}`.trimEnd());
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export function ms(value: number): string {
  return `${value.toFixed(1)} ms`;
}
