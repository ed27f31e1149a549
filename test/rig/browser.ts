import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { onCleanup } from './cleanup';
import { programPath } from './programs';

/** Pass to `openPage` for a phone's screen. */
export const PHONE_SCREEN = {
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};

/** Headless Chromium that can reach loopback only. Starting it is slow, so a suite shares one. */
export async function startBrowser(): Promise<Browser> {
  const browser = await chromium.launch({
    executablePath: programPath('chromium'),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  });
  onCleanup(() => browser.close());
  return browser;
}

/** A page with storage of its own, closed at clean-up. */
export async function openPage(browser: Browser, url?: string, options?: BrowserContextOptions): Promise<Page> {
  const context = await browser.newContext(options);
  onCleanup(() => context.close());
  const page = await context.newPage();
  if (url) await page.goto(url);
  return page;
}
