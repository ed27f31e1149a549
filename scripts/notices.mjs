// The licences of all that the bundles hold, found from what esbuild really put in them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const RULE = `\n\n${'-'.repeat(80)}\n\n`;

export function thirdPartyNotices(root, metafiles) {
  const inputs = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0);
  const files = new Map();
  for (const [file] of inputs) {
    const [folder] = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [];
    if (folder) files.set(join(root, folder), [...(files.get(join(root, folder)) ?? []), join(root, file)]);
  }
  const notices = new Set([...files].map(([folder, bundled]) => noticeOf(folder, bundled)));
  return `${["TaskBell's bundles hold code from these packages.", ...[...notices].sort((a, b) => a.localeCompare(b, 'en'))].join(RULE)}\n`;
}

function noticeOf(folder, bundled) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice|third.?party)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (texts.length === 0) throw new Error(`${name} has no licence file, so it cannot be bundled.`);
  // Some packages hold other people's code, and keep its notice in a comment that minifying drops.
  const comments = bundled
    .flatMap((file) => readFileSync(file, 'utf8').match(/^\s*\/\*[\s\S]*?\*\//gm) ?? [])
    .filter((comment) => /copyright/i.test(comment))
    .map((comment) => comment.trim());
  return [`${name} ${version} (${license})`, ...texts, ...new Set(comments)].join('\n\n');
}
