import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { messageOf, UserError } from '../core/errors';
import { readPageFile } from '../core/page/page-file';
import { readIfPresent } from '../core/private-files';

export function addAnswerPage(program: Command): void {
  program
    .command('answer-page')
    .description('write the answer page, to put on any static host')
    .requiredOption('--out <dir>', 'the folder for index.html')
    .action(writePage);
}

function writePage({ out }: { out: string }): void {
  const page = readPageFile();
  const file = resolve(out, 'index.html');
  try {
    mkdirSync(out, { recursive: true });
    if (readIfPresent(file)?.includes('<meta name="generator" content="TaskBell">') === false) {
      throw new Error('another page is there already');
    }
    writeFileSync(file, page);
  } catch (error) {
    throw new UserError(`Cannot write ${file} (${messageOf(error)}). Give --out another folder.`);
  }
  console.log(`Wrote ${file}\nPublish it over https, then set ANSWER_URL to its address in TaskBell's config.`);
}
