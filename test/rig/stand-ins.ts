import { join } from 'node:path';
import type { Sandbox } from './sandbox';
import { until } from './until';

/** Programs of another system, which record how they were called. Each value is shell code to run after that. */
export function standIns(sandbox: Sandbox, programs: Record<string, string>) {
  const folder = join(sandbox.root, 'stand-ins');
  const log = join(folder, 'calls.jsonl');
  const recorder = sandbox.write(
    join(folder, 'record.cjs'),
    `const [name, ...args] = process.argv.slice(2);
    require('fs').appendFileSync(${JSON.stringify(log)}, JSON.stringify({ name, args, env: process.env }) + '\\n');`,
  );
  for (const [name, code] of Object.entries(programs)) {
    const script = `#!/bin/sh\n'${process.execPath}' '${recorder}' ${name} "$@"\nPATH='${sandbox.bin}'\n${code}\n`;
    sandbox.write(join(folder, name), script, 0o700);
  }
  const calls = (name: string): { args: string[]; env: Record<string, string> }[] =>
    sandbox.readJsonLines(log).filter((call) => call.name === name);
  return { folder, calls, call: (name: string, index = 0) => until(`a call of ${name}`, () => calls(name)[index]) };
}
