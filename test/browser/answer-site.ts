import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { type RequestLink, readLink } from '../../core/page/link';
import { type Reply, sideTitle, subjectOf } from '../../core/page/messages';
import { questionBody } from '../../core/requests/questions';
import { jsonBytes, seal } from '../../core/sealing/sealing';
import { openPage, PHONE_SCREEN } from '../rig/browser';
import { listen } from '../rig/loopback';
import type { Ntfy } from '../rig/ntfy';
import { ROOT } from '../rig/sandbox';

/** A static host for the built page, which records what it is asked for. */
export async function hostPage(): Promise<{ url: string; asked: string[] }> {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(JSON.stringify([request.url, request.headers]));
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(readFileSync(join(ROOT, 'dist/answer.html')));
  });
  return { url: `${await listen(server)}/answer/`, asked };
}

export const openOnPhone = (browser: Browser, url: string, more?: BrowserContextOptions) =>
  openPage(browser, url, { ...PHONE_SCREEN, ...more });

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const heading = (page: Page, name: string) => page.getByRole('heading', { name, exact: true }).waitFor();

export const linkIn = (address: string) => readLink(new URL(address).hash.slice(1)) as RequestLink;

export const FIVE_QUESTIONS = (context?: string) =>
  questionBody(
    [
      { question: 'Which database?', options: ['Postgres', 'SQLite'] },
      { question: 'Which checks should run?', options: ['Lint', 'Tests', 'Build'], multiSelect: true },
      { question: 'What should the branch be called?' },
      { question: 'Which region?', options: ['Europe', 'Asia'], allowFreeText: true },
      { question: 'Ship today?', options: ['Yes', 'No'] },
    ],
    context,
  );

export async function answerFiveQuestions(page: Page): Promise<string[][]> {
  for (const label of ['SQLite', 'Lint', 'Build', 'Yes']) await page.getByLabel(label, { exact: true }).check();
  await page.getByLabel('Type your answer').fill('größe/订单');
  await page.getByLabel('Or type your own answer').fill('Mars');
  await button(page, 'Send').click();
  return [['SQLite'], ['Lint', 'Build'], ['größe/订单'], ['Mars'], ['Yes']];
}

/** A reply made without the page, as a changed copy of it could. */
export const sealReply = (link: RequestLink, answer: Reply['answer'], key = link.key) =>
  seal({ key, subject: subjectOf(link), role: 'reply' }, jsonBytes({ attempt: String(Math.random()), answer }));

export const postReply = (ntfy: Ntfy, id: string, message: string) =>
  ntfy.publish({ topic: `${ntfy.topic}-d`, title: sideTitle('hub', id), message });
