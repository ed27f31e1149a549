import type { Locator } from 'playwright-core';
import { openTaskBellWindow, type TaskBellWindow } from '../test/editor/taskbell-window';
import { startEditor } from '../test/rig/editor';
import { draftOf, yesOrNo } from '../test/rig/fake-hub';
import { hubClient } from '../test/rig/hub-client';
import { createSandbox } from '../test/rig/sandbox';
import { packVsix } from '../test/rig/vsix';
import { medians } from './stopwatch';
import { ms, printRow } from './table';

const CROWD = 200;

/** The packaged extension in code-server, seen through Chromium. */
export async function measureEditor(): Promise<void> {
  const sandbox = await createSandbox();
  const window = await openTaskBellWindow(await startEditor(sandbox, { vsix: [await packVsix(sandbox)] }));
  const print = (what: string, value: number, atMost: number) =>
    printRow(what, ms(value), '', { value, atMost, unit: ' ms' });

  const [activation] = await medians(5, async () => [await activationAfterReload(window)]);
  print('Activation, as the editor reports it', activation!, 50);

  await window.runCommand('TaskBell: Open Inbox');
  const client = hubClient(sandbox);
  const inbox = window.webview().locator('body');
  await inbox.waitFor();
  const timeToAppear = async (round: number) => {
    const question = `Is this number ${round}?`;
    const { shownAt } = await watchFor(inbox, question);
    const began = Date.now();
    const { withdraw, outcome } = client.ask(draftOf(yesOrNo(question)));
    const duration = (await shownAt()) - began;
    withdraw('it was seen');
    await outcome;
    await window.page.waitForTimeout(300);
    return [duration];
  };
  print('A request appears in the inbox', (await medians(15, timeToAppear))[0]!, 100);

  const crowd = Array.from({ length: CROWD }, (_, index) => client.ask(draftOf(yesOrNo(`Keep file ${index}?`))));
  for (const { outcome } of crowd) outcome.catch(() => {});
  await window.card(`Keep file ${CROWD - 1}?`).waitFor({ state: 'attached' });
  print(`The same, with ${CROWD} open`, (await medians(15, (round) => timeToAppear(CROWD + round)))[0]!, 100);
}

async function activationAfterReload(window: TaskBellWindow): Promise<number> {
  await window.reload();
  await window.status().waitFor();
  await window.runCommand('Developer: Show Running Extensions');
  const row = window.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'TaskBell' });
  const text = await row.locator('.activation-time', { hasText: /\d+ms/ }).innerText();
  await window.runCommand('View: Close All Editors');
  return Number(/(\d+)ms/.exec(text)![1]);
}

/** The page notes the time of the first frame that holds the text. Its clock is this machine's. */
async function watchFor(body: Locator, text: string): Promise<{ shownAt: () => Promise<number> }> {
  // A string, because the TypeScript loader adds helpers to functions that the page does not have.
  await body.evaluate(`window.shownAt = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.body.textContent.includes(${JSON.stringify(text)})) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(Date.now()));
    });
    observer.observe(document.body, { childList: true, subtree: true, characterData: true });
  }), undefined`);
  return { shownAt: () => body.evaluate('window.shownAt') };
}
