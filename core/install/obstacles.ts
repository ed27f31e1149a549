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
    .flatMap(({ file }) => {
      try {
        return obstaclesIn(readConfig(file) ?? '', fromHome(file, machine), adapter);
      } catch {
        // A file that cannot be read is reported where it is planned.
        return [];
      }
    });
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
  if (!node || getNodeValue(node) !== hooksOffSwitch.value) return [];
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
