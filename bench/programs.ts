import assert from 'node:assert/strict';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { fixture } from '../test/rig/hook-calls';
import { startNtfy } from '../test/rig/ntfy';
import { createSandbox } from '../test/rig/sandbox';
import { packVsix } from '../test/rig/vsix';
import { ORDINARY, pick } from './commands';
import { install } from './product';
import { compare, durationOf } from './stopwatch';
import { printRow } from './table';

const ROUNDS = 30;

/** The MCP server, and the commands that scripts call. */
export async function measureStarts(): Promise<void> {
  const product = await install(await startNtfy());
  const { sandbox } = product;
  const initialize = `${JSON.stringify(fixture('claude-code/mcp.initialize'))}\n`;
  await compare(sandbox, ROUNDS, [{ what: 'MCP server start to its initialize reply', atMost: 3 }], async () => {
    const { child, began, ended } = product.mcp();
    child.write(initialize);
    await once(child.process.stdout, 'data');
    const repliedAt = performance.now();
    child.process.stdin.end();
    await ended;
    assert.match(child.stdout, /"serverInfo"/);
    return [repliedAt - began];
  });
  await compare(sandbox, ROUNDS, [{ what: 'taskbell explain' }], async (round) => [
    await durationOf(product.command('explain', '--', pick(ORDINARY, round))),
  ]);
  await compare(sandbox, ROUNDS, [{ what: 'taskbell notify, until ntfy has the message' }], async (round) => [
    await durationOf(product.command('notify', `Build ${round} has passed.`)),
  ]);
}

export async function measurePackage(): Promise<void> {
  const value = statSync(await packVsix(await createSandbox())).size / 1000;
  printRow('taskbell.vsix', `${value.toFixed(0)} kB`, '', { value, atMost: 1000, unit: ' kB' });
}
