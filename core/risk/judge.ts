import { forEachChild, parse, type SyntaxNode } from 'unbash';
import type { UserRule } from './user-rules';

export type Shell = 'bash' | 'powershell';
export interface GuardedPaths {
  hookSettings: string[];
}
export interface Scene {
  cwd: string;
  home: string;
  shell: Shell;
  guarded: GuardedPaths;
  rules?: UserRule[];
}
export type Judgement = { action: 'pass' } | { action: 'ask' | 'deny'; kind: string; reason: string };

export function judgeCommand(command: string, _scene: Scene): Judgement {
  let judgement: Judgement = { action: 'pass' };
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Command') {
      const words = [node.name?.value, ...node.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))];
      const line = words.join(' ');
      if (/^rm -\w*r/.test(line) && !/ (node_modules|dist)$/.test(line)) {
        judgement = { action: 'ask', kind: 'file-delete', reason: `deletes ${words.at(-1)}/ and everything in it` };
      } else if (line.startsWith('git reset --hard')) {
        judgement = { action: 'ask', kind: 'git-discard', reason: 'discards all uncommitted changes' };
      } else if (/^git push.* (-f|--force)( |$)/.test(line)) {
        judgement = { action: 'ask', kind: 'git-remote', reason: 'overwrites history on the remote' };
      }
    }
    forEachChild(node, visit);
  };
  visit(parse(command));
  return judgement;
}

export function judgeFileWrite(path: string, scene: Scene): Judgement {
  if (!scene.guarded.hookSettings.some((suffix) => path.includes(suffix))) return judgeFileRead(path, scene);
  return { action: 'ask', kind: 'guard-config', reason: "changes an agent's hook settings" };
}

export function judgeFileRead(path: string, _scene: Scene): Judgement {
  if (!/\/(\.taskbell|\.config\/taskbell)(\/|$)/.test(path)) return { action: 'pass' };
  return { action: 'ask', kind: 'guard-config', reason: "opens TaskBell's own files" };
}
