// Measures the installed product. Usage: npm run bench -- [PART...]
import { cpus, loadavg, totalmem } from 'node:os';
import { closeScope } from '../test/rig/cleanup';
import { measureEditor } from './editor';
import { measureGate } from './gate';
import { measureHub } from './hub';
import { measurePackage, measureStarts } from './programs';
import { measurePushes } from './pushes';
import { measureScale } from './scale';

const USUAL: Record<string, () => Promise<void>> = {
  gate: measureGate,
  push: measurePushes,
  start: measureStarts,
  hub: measureHub,
  scale: measureScale,
  package: measurePackage,
};
const PARTS: typeof USUAL = { ...USUAL, editor: measureEditor };

async function main(words: string[]): Promise<void> {
  const unknown = words.find((word) => !Object.hasOwn(PARTS, word));
  if (unknown) throw new Error(`There is no part "${unknown}". Choose from: ${Object.keys(PARTS).join(', ')}.`);
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  console.log(`${cpus().length} x ${cpus()[0]?.model}, ${memory}, ${process.platform}, Node ${process.version}`);
  for (const name of words.length > 0 ? words : Object.keys(USUAL)) {
    console.log(`\n${name} (load ${loadavg()[0]!.toFixed(1)})`);
    await PARTS[name]!().finally(closeScope);
  }
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
