// `codex queue` starts a turn in an idle terminal UI, with or without the daemon.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { findOnPath } from '../install/probe';
import { readRuntimeRecord } from '../install/runtime-record';
import { type Machine, pickVariables } from '../machine';
import type { Source } from '../requests/origin';
import { headline } from '../text';
import { codexHomeOf, CodexRpc } from './codex-rpc';

const PATIENCE_MS = 15_000;

export async function queueInCodex(source: Source, instruction: string, machine: Machine): Promise<void> {
  // With `=`, an instruction that starts with a dash is no option.
  const child = startCodex(source, machine, ['queue', `--thread=${source.sessionId}`, `--message=${instruction}`]);
  child.stdin.end();
  child.stdout.resume();
  const [errors] = await Promise.all([text(child.stderr), once(child, 'close')]);
  if (child.exitCode !== 0) throw new Error(`"codex queue" failed (${headline(errors, 200) || 'it said nothing'})`);
}

/** The queue is on disk, and would be worked off whenever the session is resumed. */
export async function unqueueInCodex(source: Source, instruction: string, machine: Machine): Promise<boolean> {
  const child = startCodex(source, machine, ['app-server']);
  const rpc = new CodexRpc((json) => child.stdin.write(`${json}\n`), PATIENCE_MS);
  const threadId = source.sessionId;
  child.stderr.resume();
  createInterface({ input: child.stdout }).on('line', (line) => rpc.receive(line));
  try {
    await once(child, 'spawn');
    await rpc.greet();
    const queued = (await rpc.call('thread/queue/list', { threadId })).list('data');
    const ours = queued.findLast((item) => item.list('input')[0]?.text('text') === instruction);
    if (ours) await rpc.call('thread/queue/delete', { threadId, queuedSubmissionId: ours.text('id') });
    return ours !== undefined;
  } finally {
    child.stdin.end();
  }
}

/** From the PATH of the person who ran set-up, and never through a shell. */
function startCodex(source: Source, machine: Machine, args: string[]): ChildProcessWithoutNullStreams {
  const trusted = readRuntimeRecord(machine)?.path ?? '';
  const found = findOnPath({ ...machine, env: { PATH: trusted } }, 'codex');
  if (!found) throw new Error('codex was not on the PATH at set-up. Run "taskbell setup" again');
  const env = {
    ...pickVariables(machine.env, ['ELECTRON_RUN_AS_NODE', 'SystemRoot']),
    PATH: `${trusted}${delimiter}${dirname(process.execPath)}`,
    HOME: machine.home,
    USERPROFILE: machine.home,
    CODEX_HOME: codexHomeOf(source),
  };
  const options = { cwd: machine.home, env, timeout: PATIENCE_MS, windowsHide: true };
  // npm's .cmd file on Windows needs a shell, so the script that it names is run instead.
  const script = join(dirname(found), 'node_modules', '@openai', 'codex', 'bin', 'codex.js');
  const child = /\.(cmd|bat)$/.test(found)
    ? spawn(process.execPath, [script, ...args], options)
    : spawn(found, args, options);
  child.stdin.on('error', () => undefined);
  return child;
}
