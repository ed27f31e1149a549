import type { Places } from './call';
import { guardedAccessReason, guardConfig } from './kinds/guard-config';
import { resolvePath } from './places';
import type { UserRule } from './user-rules';
import { type Judgement, Verdict } from './verdict';
import { CommandWalk } from './walk';

export type { Judgement };

export type Shell = 'bash' | 'powershell';

interface GuardedPaths {
  /** Absolute paths, or endings such as `.agent/settings.json` that count in any folder. */
  hookSettings: string[];
}

export interface Scene {
  cwd: string;
  home: string;
  shell: Shell;
  guarded: GuardedPaths;
  rules?: UserRule[];
}

const MAX_COMMAND_LENGTH = 1024 * 1024;

/** Says whether a shell command needs the user's word. Never throws, and touches nothing outside its arguments. */
export function judgeCommand(command: string, scene: Scene): Judgement {
  if (command.length > MAX_COMMAND_LENGTH) {
    return { action: 'deny', kind: 'unreadable', reason: 'exceeds the limit of 1 MiB for a command' };
  }
  const verdict = new Verdict(scene.rules ?? []);
  try {
    new CommandWalk(placesOf(scene), verdict).start(scene.shell, command);
  } catch {
    // Whatever stopped the walk, the rest of the command is unexamined.
    verdict.add({ kind: 'unreadable', reason: 'is too long or too deeply nested to check' });
  }
  return verdict.judgement();
}

/** For an agent's own file tools, where only the gate's own files and hook settings matter. */
export function judgeFileWrite(path: string, scene: Scene): Judgement {
  return judgeFile('write', path, scene);
}

export function judgeFileRead(path: string, scene: Scene): Judgement {
  return judgeFile('print', path, scene);
}

function judgeFile(mode: 'write' | 'print', path: string, scene: Scene): Judgement {
  const places = placesOf(scene);
  const reason = guardedAccessReason(
    { mode, path: resolvePath(path, places.project, places.home), deep: false },
    places,
  );
  return reason === undefined ? { action: 'pass' } : { action: 'ask', kind: guardConfig.name, reason };
}

function placesOf(scene: Scene): Places {
  const home = resolvePath(scene.home, '/', '/');
  return { home, project: resolvePath(scene.cwd, '/', home), hookSettings: scene.guarded.hookSettings };
}
