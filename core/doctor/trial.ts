// Runs what an agent's config names, as the agent would.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { SELF_CHECK, selfCheckReply } from '../agents/self-check';
import type { Machine } from '../machine';
import { headline } from '../text';
import { VERSION } from '../version';

/** With no `args`, `command` is a line for a shell. */
export interface Invocation {
  command: string;
  args?: string[];
}

const PATIENCE_MS = 20_000;

const MCP_OPENING: object[] = [
  {
    id: 1,
    method: 'initialize',
    params: {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'taskbell-doctor', version: VERSION },
    },
  },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
];

export function tryHook(
  machine: Machine,
  invocation: Invocation,
  agent: string,
  role: string,
): Promise<string | undefined> {
  const reply = JSON.stringify(selfCheckReply(agent, role));
  return tryProgram(machine, invocation, JSON.stringify(SELF_CHECK), (output) => output.trim() === reply);
}

export function tryMcp(machine: Machine, invocation: Invocation): Promise<string | undefined> {
  const input = MCP_OPENING.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
  return tryProgram(machine, invocation, input, (output) => output.includes('"name":"ask"'));
}

/** Undefined once the program has printed what it should, or else what went wrong. */
export function tryProgram(
  machine: Machine,
  invocation: Invocation,
  input: string,
  isRight: (output: string) => boolean,
): Promise<string | undefined> {
  return new Promise((resolve) => {
    const child = start(machine, invocation);
    let output = '';
    let errors = '';
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      resolve(`it did not answer within ${PATIENCE_MS / 1000} s`);
    }, PATIENCE_MS);
    child.stdout.on('data', (data) => {
      output += data;
      // A server runs until its input ends.
      if (isRight(output)) child.stdin.end();
    });
    child.stderr.on('data', (data) => (errors += data));
    child.stdin.on('error', () => undefined).write(input);
    child.on('error', (error) => (errors += error.message));
    child.on('close', (status, signal) => {
      clearTimeout(timer);
      const said = /^\w*Error\b.*/m.exec(errors)?.[0] ?? errors.trim().split('\n')[0];
      resolve(
        isRight(output) && status === 0
          ? undefined
          : headline(said || `it ended (${signal ?? status}) without the right answer`, 400),
      );
    });
  });
}

function start({ home, env }: Machine, { command, args }: Invocation): ChildProcessWithoutNullStreams {
  const options = { cwd: home, env, windowsHide: true };
  if (args) return spawn(command, args, options);
  if (command.startsWith('& '))
    return spawn('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', command], options);
  return spawn(command, { ...options, shell: true });
}
