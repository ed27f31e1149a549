import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import type { Snapshot } from '../../core/hub/snapshot';
import { packSnapshot } from '../../core/hub/snapshot-updates';
import { FromView, type ToView } from '../../core/inbox/messages';
import { newId } from '../../core/requests/ids';
import type { Outcome } from '../../core/requests/outcome';
import type { Request, RequestBody } from '../../core/requests/request';
import { openPage } from '../rig/browser';
import { ORIGIN } from '../rig/fake-hub';
import { ROOT } from '../rig/sandbox';

const ADDRESS = 'http://localhost/';

/** What the editor gives a webview: a way to post, and state that outlives the page. */
const HTML = `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="inbox.css"><body><script>
  window.posted = [];
  window.acquireVsCodeApi = () => ({
    postMessage: (message) => posted.push(message),
    getState: () => JSON.parse(sessionStorage.state ?? 'null') ?? undefined,
    setState: (state) => (sessionStorage.state = JSON.stringify(state)),
  });
</script><script src="inbox.js"></script>`;

/** The built inbox at sidebar width, with a clock that moves only when told. The test plays the extension. */
export async function openInbox(browser: Browser): Promise<InboxPage> {
  const page = await openPage(browser, undefined, { viewport: { width: 320, height: 800 } });
  await page.route(`${ADDRESS}**`, (route) => {
    const file = new URL(route.request().url()).pathname;
    return route.fulfill(file === '/' ? { contentType: 'text/html', body: HTML } : { path: join(ROOT, 'dist', file) });
  });
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.goto(ADDRESS);
  return new InboxPage(page);
}

export class InboxPage {
  snapshot: Snapshot = {
    open: [],
    recent: [],
    sessions: [],
    grants: [],
    phone: { state: 'off', detail: '', pushes: {} },
  };
  private sent: Snapshot | undefined;
  private now = 1_000_000;

  constructor(readonly page: Page) {}

  /** Shows new requests, which are still guarded when this returns. */
  async arrive(...bodies: RequestBody[]): Promise<Request[]> {
    const times = { createdAt: this.now, expiresAt: this.now + 600_000 };
    const requests = bodies.map((body) => ({ id: newId(), origin: { ...ORIGIN, branch: 'main' }, body, ...times }));
    await this.update({ open: [...this.snapshot.open, ...requests] });
    return requests;
  }

  /** Shows a request and lets its guard end. */
  async show(body: RequestBody): Promise<Request> {
    const [request] = await this.arrive(body);
    await this.pass(1000);
    return request!;
  }

  close(request: Request, outcome: Outcome): Promise<void> {
    return this.update({
      open: this.snapshot.open.filter((other) => other !== request),
      recent: [{ request, outcome, closedAt: this.now }, ...this.snapshot.recent],
    });
  }

  async update(changes: Partial<Snapshot> = {}, more: { trouble?: string; isSetUp?: boolean } = {}): Promise<void> {
    this.snapshot = { ...this.snapshot, ...changes };
    const update = packSnapshot(this.sent, this.snapshot);
    this.sent = this.snapshot;
    await this.post({ type: 'state', update, isSetUp: true, now: this.now, ...more });
  }

  async post(message: ToView, origin = new URL(ADDRESS).origin): Promise<void> {
    await this.page.evaluate((init) => dispatchEvent(new MessageEvent('message', init)), { data: message, origin });
    await this.pass(0);
  }

  async pass(ms: number): Promise<void> {
    this.now += ms;
    await this.page.clock.runFor(ms);
  }

  /** As the editor does when a hidden view is shown again. */
  async reload(): Promise<void> {
    await this.page.reload();
    this.sent = undefined;
    await this.update();
  }

  async posted(): Promise<FromView[]> {
    return (await this.page.evaluate<unknown[]>('posted')).map((message) => FromView.parse(message));
  }

  async answers() {
    return (await this.posted()).flatMap((message) =>
      message.type === 'answer' ? [[message.id, message.answer]] : [],
    );
  }

  card({ id }: Request) {
    return this.page.locator(`[id="${id}"]`);
  }

  button(request: Request, name: string) {
    return this.card(request).getByRole('button', { name, exact: true });
  }

  /** Puts the pointer on a button, whether or not it can be pressed. */
  async aimAt(request: Request, name: string): Promise<{ x: number; y: number }> {
    const { x, y, width, height } = (await this.button(request, name).boundingBox())!;
    await this.page.mouse.move(x + width / 2, y + height / 2);
    return { x, y };
  }

  async clickInPlace(): Promise<void> {
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  focusedId(): Promise<string> {
    return this.page.evaluate(() => document.activeElement!.id);
  }
}
