import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { openPage, startBrowser } from './browser';
import { EditorWindow } from './editor-window';
import { programPath } from './programs';
import type { Sandbox } from './sandbox';

export interface EditorOptions {
  /** Packages to install first. */
  vsix?: string[];
  /** User settings, on top of those that keep the window bare. */
  settings?: Record<string, unknown>;
  /** Folders open in Restricted Mode until a window's `trust` is called. */
  untrusted?: boolean;
}

const BARE_WINDOW = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'security.workspace.trust.startupPrompt': 'never',
  'git.enabled': false,
  'extensions.autoCheckUpdates': false,
};

const QUIET = ['telemetry', 'update-check', 'proxy'].map((name) => `--disable-${name}`);

/** The real editor (code-server) with the sandbox's home, and a browser for its windows. A suite shares one. */
export async function startEditor(
  sandbox: Sandbox,
  { vsix = [], settings, untrusted }: EditorOptions = {},
): Promise<Editor> {
  const data = join(sandbox.root, 'editor');
  sandbox.write(join(data, 'User/settings.json'), { ...BARE_WINDOW, ...settings });

  const entry = programPath('code-server');
  const [program, ...script] = entry.endsWith('.js') ? [programPath('node22'), entry] : [entry];
  const args = [...script, '--user-data-dir', data, '--extensions-dir', join(data, 'extensions')];
  const env = { EXTENSIONS_GALLERY: '{}', SHELL: join(sandbox.bin, 'bash') };
  for (const file of vsix) {
    const { code, stdout, stderr } = await sandbox.run(program!, [...args, '--install-extension', file], { env });
    if (code !== 0) throw new Error(`Could not install ${file}: ${stdout}${stderr}`);
  }

  if (!untrusted) args.push('--disable-workspace-trust');
  const server = sandbox.spawn(program!, [...args, '--bind-addr', '127.0.0.1:0', '--auth', 'none', ...QUIET], { env });
  const browser = await startBrowser();
  const listening = /listening on (http:\/\/127\.0\.0\.1:\d+)\//;
  return new Editor(listening.exec(await server.waitFor(listening, 60_000))![1]!, browser, sandbox);
}

export class Editor {
  constructor(
    readonly url: string,
    readonly browser: Browser,
    private readonly sandbox: Sandbox,
  ) {}

  /** Each window has an extension host of its own. Allow a minute for it on a busy machine. */
  async openWindow(folder = this.sandbox.project): Promise<EditorWindow> {
    const page = await this.newPage();
    await page.goto(`${this.url}/?${new URLSearchParams({ folder })}`);
    const window = new EditorWindow(page);
    await window.ready();
    return window;
  }

  async newPage(): Promise<Page> {
    const permissions = ['clipboard-read', 'clipboard-write'];
    const page = await openPage(this.browser, undefined, { viewport: { width: 1280, height: 800 }, permissions });
    page.setDefaultTimeout(60_000);
    return page;
  }
}
