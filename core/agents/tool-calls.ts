import type { Machine } from '../machine';
import type { Shell } from '../risk/judge';
import type { SessionEvent } from '../sessions/session';
import type { Action } from './hooks';
import type { Payload } from './payload';

/** An agent's tools that the gate looks at, by name. `native` is the shell of the system. */
export type Tools = Record<string, Shell | 'native' | 'write' | 'read'>;

const PATH_FIELDS = ['file_path', 'filePath', 'path', 'paths', 'notebook_path', 'absolute_path', 'dir_path'];
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm;

/** For a payload with `tool_name` and `tool_input`. */
export function toolAction(tools: Tools, payload: Payload, machine: Machine): Action {
  const name = payload.text('tool_name');
  if (!name) throw new Error('it names no tool');
  const input = payload.at('tool_input');
  const kind = Object.hasOwn(tools, name) ? tools[name] : undefined;
  switch (kind) {
    case undefined:
      return { type: 'other' };
    case 'bash':
    case 'powershell':
      return commandAction(input, 'command', kind);
    case 'native':
      return commandAction(input, 'command', nativeShell(machine));
    case 'write':
      return fileAction('write', input);
    case 'read':
      return fileAction('read', input);
  }
}

export function commandAction(input: Payload, field: string, shell: Shell): Action {
  const command = input.at(field).text();
  if (command === undefined) throw new Error('it holds no command');
  return { type: 'command', command, shell, cwd: input.text('cwd', 'workdir', 'dir_path') };
}

export function fileAction(type: 'write' | 'read', input: Payload): Action {
  const named = [input, ...input.list('replacements')].flatMap((part) => part.text(...PATH_FIELDS) ?? []);
  const listed = input.list('paths').flatMap((path) => path.text() ?? []);
  const patch = input.text() ?? input.text('command', 'input', 'patch') ?? '';
  const patched = [...patch.matchAll(PATCHED_FILE)].flatMap((match) => match[1]?.trim() ?? []);
  return { type, paths: [...named, ...listed, ...patched], input };
}

export function nativeShell({ platform }: Machine): Shell {
  return platform === 'win32' ? 'powershell' : 'bash';
}

export function matcherOf(names: string[]): string {
  return `^(${names.join('|')})$`;
}

/** The agent's own question card. */
export function questionShown(input: Payload): SessionEvent {
  const questions = input.list('questions').flatMap((question) => question.text('question', 'title', 'prompt') ?? []);
  return { type: 'waiting', message: questions.join('\n') || 'Has a question for you' };
}

/** The agent's own permission dialog. */
export function permissionShown(tool: string | undefined, command: string | undefined): SessionEvent {
  // A patch is a file's contents, which leave the machine only with consent.
  const wish = command && !command.includes('*** Begin Patch') ? `run: ${command}` : `use ${tool ?? 'a tool'}`;
  return { type: 'waiting', message: `Needs your permission to ${wish}` };
}
