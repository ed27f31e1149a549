import { isAbsolute, resolve } from 'node:path';
import { getNodeValue } from 'jsonc-parser';
import type { Adapter } from '../agents/adapter';
import type { Machine } from '../machine';
import { fromHome } from './command-name';
import { allOf } from './config-edit';
import { readConfig } from './config-file';
import { nodeAt, parseJsonText } from './json-text';
import { filesInUse } from './registration';

/** What in the user's own part of a config keeps the agent from using our entries. Each line says what to do. */
export function obstaclesOf(machine: Machine, adapter: Adapter): string[] {
  return filesInUse(machine, adapter)
    .filter((target) => allOf(target).some(({ kind }) => kind.startsWith('json-')))
    .flatMap(({ file }) => obstaclesInFile(file, fromHome(file, machine), adapter));
}

/** A project's own settings override the user's, and so can switch our hooks off too. */
export function projectObstacles(machine: Machine, adapter: Adapter, project: string): string[] {
  if (adapter.hooksOffSwitch?.value === undefined || project === machine.home) return [];
  return adapter
    .hookSettings(machine)
    .filter((file) => !isAbsolute(file))
    .flatMap((file) =>
      obstaclesInFile(resolve(project, file), `this project's ${file}`, { ...adapter, strictJson: undefined }),
    );
}

function obstaclesInFile(file: string, name: string, adapter: Adapter): string[] {
  try {
    return obstaclesIn(readConfig(file) ?? '', name, adapter);
  } catch {
    // A file that cannot be read is reported where it is planned.
    return [];
  }
}

function obstaclesIn(text: string, file: string, { name, strictJson, hooksOffSwitch }: Adapter): string[] {
  const root = parseJsonText(text);
  if (strictJson && root) {
    const body = text.replace(/^\uFEFF/, '');
    const excess = !isStrictJson(body)
      ? 'comments and trailing commas'
      : body !== text && !strictJson.takesBom && 'byte order mark';
    if (excess)
      return [`Take the ${excess} out of ${file}. ${name} reads only plain JSON, and ignores that file until then.`];
  }
  const node = hooksOffSwitch && nodeAt(root, hooksOffSwitch.path);
  if (!node || ('value' in hooksOffSwitch && getNodeValue(node) !== hooksOffSwitch.value)) return [];
  return [
    `Take "${hooksOffSwitch.path.join('.')}" out of ${file}. While it is there, ${name} runs no hooks: no pings, and no approvals.`,
  ];
}

function isStrictJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
