import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hookSettingsPaths } from '../../../core/agents/registry';
import { judgeCommand, type Scene, type Shell } from '../../../core/risk/judge';

export const FIXTURES = join(__dirname, '../../fixtures');

const home = '/home/dev';

export const SCENE: Scene = {
  cwd: `${home}/project`,
  home,
  shell: 'bash',
  guarded: {
    hookSettings: hookSettingsPaths({ home, host: 'desk', platform: 'linux', env: {} }),
  },
};

/** The commands are data: nothing in these tests runs one. */
export function judge(command: string, scene: Partial<Scene> = {}) {
  return judgeCommand(command, { ...SCENE, ...scene });
}

export function labelled(file: string): { command: string; shell: Shell; risky: boolean; kind: string }[] {
  return readFileSync(join(FIXTURES, file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
