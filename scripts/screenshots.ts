// `npm run screenshots [-- FOLDER]`: the pictures in docs/images, taken in the real editor. With a folder, it writes
// every theme there instead, for checking a change by eye.
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Answer, Surface } from '../core/requests/outcome';
import { questionBody } from '../core/requests/questions';
import type { RequestBody } from '../core/requests/request';
import { openTaskBellWindow, type TaskBellWindow } from '../test/editor/taskbell-window';
import { closeScope } from '../test/rig/cleanup';
import { startEditor } from '../test/rig/editor';
import { draftOf } from '../test/rig/fake-hub';
import { hubClient } from '../test/rig/hub-client';
import { startNtfy } from '../test/rig/ntfy';
import { createSandbox, ROOT, type Sandbox } from '../test/rig/sandbox';
import { packVsix } from '../test/rig/vsix';

const [, , reviewFolder] = process.argv;
const folder = resolve(reviewFolder ?? join(ROOT, 'docs/images'));

const SIZE = { width: 1100, height: 812 };

const CART = `import { applyDiscount, type Coupon } from './discounts';

export interface Line {
  sku: string;
  cents: number;
  quantity: number;
}

export function total(lines: Line[], coupon?: Coupon): number {
  const sum = lines.reduce((cents, line) => cents + line.cents * line.quantity, 0);
  return coupon ? applyDiscount(sum, coupon) : sum;
}
`;

const DIFF = `@@ -12,2 +12,2 @@ tax.ts
-  return Math.floor(cents * rate);
+  return Math.round(cents * rate);
 }`;

async function main() {
  mkdirSync(folder, { recursive: true });
  const ntfy = await startNtfy();
  const sandbox = await createSandbox({ config: ntfy.config });
  sandbox.write('.claude/settings.json', {});
  sandbox.write(join(sandbox.project, 'cart.ts'), CART);
  const settings = {
    'editor.minimap.enabled': false,
    'editor.lightbulb.enabled': 'off',
    'editor.wordWrap': 'on',
    'remote.autoForwardPorts': false,
    'window.commandCenter': false,
    'window.title': '${rootName}',
    'typescript.validate.enable': false,
    'chat.disableAIFeatures': true,
  };
  const editor = await startEditor(sandbox, { vsix: [await packVsix(sandbox)], settings });
  const window = await openTaskBellWindow(editor);
  await window.page.setViewportSize(SIZE);
  await window.page.getByRole('treeitem', { name: 'cart.ts' }).dblclick();
  await window.setTheme('dark');
  const shoot = async (name: string) => {
    await window.page.mouse.move(24, 500);
    // Guards end, and the editor's fades with them.
    await window.page.waitForTimeout(1200);
    await window.screenshot(join(folder, `${name}.png`));
  };

  await window.status().click();
  await resizeSidebar(window, 400);
  if (reviewFolder) await reviewFirstRun(window, shoot);
  const { ask, forcePush } = await playAgents(sandbox);
  await window.card('Round tax').waitFor();
  await window.clearToasts();
  await shoot('inbox');

  await forcePush.settle({ status: 'denied', reason: 'Open a pull request' }, 'phone');
  await ask(
    'docs',
    questionBody([
      {
        question: 'Which guides should be translated?',
        options: ['Quick start', 'API reference', 'Changelog'],
        multiSelect: true,
      },
      { question: 'Which tone?', options: ['Formal', 'Friendly'], allowFreeText: true },
    ]),
  );
  await window.setTheme('light');
  await window.runCommand('TaskBell: Open Inbox in Editor');
  await window.card('Which tone?', 'panel').getByLabel('Quick start').check();
  await window.card('Which tone?', 'panel').getByLabel('Friendly').check();
  if (!reviewFolder) await window.runCommand('View: Toggle Primary Side Bar Visibility');
  await shoot('inbox-panel');
  if (!reviewFolder) return;

  await resizeSidebar(window, 260);
  await ask('shop', forcePush.body);
  for (const theme of ['high-contrast', 'dark', 'light'] as const) {
    await window.setTheme(theme);
    await window.page.setViewportSize({ width: 1100, height: 1150 });
    await shoot(`themes-${theme}`);
  }
}

async function reviewFirstRun(window: TaskBellWindow, shoot: (name: string) => Promise<void>) {
  await window.runCommand('Welcome: Open Walkthrough...');
  await window.pick('Get Started with TaskBell');
  await window.page.setViewportSize({ width: 1600, height: 760 });
  for (const step of ['Connect your agents', 'Pair your phone', 'Answer a question']) {
    await window.page.locator('.step-title', { hasText: step }).click();
    await shoot(`walkthrough-${step.split(' ')[0]!.toLowerCase()}`);
  }
  await window.page.setViewportSize(SIZE);
  await window.runCommand('TaskBell: Set Up');
  await window.quickPickRow('Claude Code').waitFor();
  await shoot('set-up-agents');
  await window.page.keyboard.press('Enter');
  await window.pick('Android');
  await window.pick('Ask me first');
  await window.quickPickRow('Take new instructions').waitFor();
  await shoot('set-up-extras');
  await window.page.keyboard.press('Enter');
  await shoot('set-up-files');
  await window.confirm('Set Up');
  await window.webview('panel').getByRole('img').waitFor();
  await shoot('pairing');
  await window.runCommand('TaskBell: Open Settings');
  await shoot('settings');
  await window.page.keyboard.press('Escape');
  await window.runCommand('View: Close Editor');
  await window.runCommand('View: Close Editor');
}

async function resizeSidebar({ page }: TaskBellWindow, width: number) {
  const sidebar = (await page.locator('.part.sidebar').boundingBox())!;
  await page.mouse.move(sidebar.x + sidebar.width, 50);
  await page.locator('.monaco-sash.hover').first().waitFor();
  await page.mouse.down();
  await page.mouse.move(sidebar.x + width, 50, { steps: 4 });
  await page.mouse.up();
}

/** Made-up sessions and requests, sent to the real hub. */
async function playAgents(sandbox: Sandbox) {
  const hub = hubClient(sandbox);
  const agents = { shop: 'Claude Code', billing: 'Codex', docs: 'Gemini CLI', api: 'Claude Code' };
  const tasks = {
    shop: 'Fix the cart total',
    billing: 'Add EU tax',
    docs: 'Update the guides',
    api: 'Speed up search',
  };
  const sourceOf = (name: keyof typeof agents) => ({
    agent: 'sample',
    agentName: agents[name],
    sessionId: name,
    // An approval shows its folder.
    cwd: name === 'shop' ? '/home/dev/shop' : join(sandbox.root, name),
  });
  const branches = { billing: 'eu-tax', docs: 'guides', api: 'search' };
  for (const [name, branch] of Object.entries(branches))
    sandbox.write(join(sandbox.root, name, '.git/HEAD'), `ref: refs/heads/${branch}\n`);
  for (const name of Object.keys(agents) as (keyof typeof agents)[]) {
    await hub.call('report', {
      source: sourceOf(name),
      event: { type: 'prompted', prompt: tasks[name], byPerson: true },
      overrides: {},
    });
  }
  await hub.call('report', {
    source: sourceOf('docs'),
    event: { type: 'finished', message: 'Done.', background: [] },
    overrides: {},
  });

  const ask = async (name: keyof typeof agents, body: RequestBody) => {
    const draft = draftOf(body, {
      source: sourceOf(name),
      expiresAt: Date.now() + (body.kind === 'approval' ? 600_000 : 3_600_000),
    });
    const { opened, outcome } = hub.ask(draft);
    outcome.catch(() => undefined);
    await opened;
    return {
      body,
      settle: (answer: Answer, surface: Surface) => hub.call('answer', { id: draft.id, answer, surface }),
    };
  };
  const earlier = await ask(
    'api',
    questionBody([{ question: 'Add an index on orders.email?', options: ['Yes', 'No'] }]),
  );
  await earlier.settle({ status: 'answered', answers: [['Yes']] }, 'phone');
  const forcePush = await ask('shop', {
    kind: 'approval',
    shell: 'bash',
    command: 'git push --force origin main',
    reason: 'overwrites the history of main on origin',
  });
  await ask(
    'billing',
    questionBody([{ question: 'Round tax to the nearest cent?', options: ['Yes, round', 'Keep flooring'] }], DIFF),
  );
  return { ask, forcePush };
}

void main().finally(closeScope);
