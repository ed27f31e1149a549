import assert from 'node:assert/strict';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Browser } from 'playwright-core';
import { RequestBook } from '../../core/hub/request-book';
import { DeskPage } from '../../core/page/desk-page';
import { pathsOf } from '../../core/paths';
import type { RequestBody } from '../../core/requests/request';
import { openPage, startBrowser } from '../rig/browser';
import { onCleanup } from '../rig/cleanup';
import { approvalOf, draftOf, FakeClock, MemoryStore, ORIGIN, yesOrNo } from '../rig/fake-hub';
import { hubClient, machineOf } from '../rig/hub-client';
import { needs } from '../rig/programs';
import { createSandbox, ROOT } from '../rig/sandbox';
import { until } from '../rig/until';
import { answerFiveQuestions, button, FIVE_QUESTIONS, heading } from './answer-site';

async function openDesk() {
  const sandbox = await createSandbox({ config: {} });
  const hub = hubClient(sandbox);
  const ask = async (body: RequestBody, expiresAt = Date.now() + 600_000) => {
    const draft = draftOf(body, { expiresAt });
    const { opened, outcome } = hub.ask(draft);
    outcome.catch(() => {});
    await opened;
    return { id: draft.id, outcome, ...(await hub.call('page', { id: draft.id })) };
  };
  return { sandbox, hub, ask };
}

const statusOf = (url: string, method: string, headers = {}) =>
  new Promise((resolve, reject) => {
    request(url, { method, headers, agent: false }, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(method === 'POST' ? '{}' : undefined);
  });

describe('the answer page at the desk', () => {
  needs('chromium');
  let browser: Browser;
  before(async () => {
    browser = await startBrowser();
  });

  it('is one small file, which answer-page writes without replacing another page', async () => {
    const sandbox = await createSandbox({ config: false });
    const write = () => sandbox.taskbell(['answer-page', '--out', `${sandbox.home}/site`]);
    assert.equal((await write()).code, 0);
    assert.equal((await write()).code, 0);
    const html = sandbox.read('site/index.html');
    assert.ok(gzipSync(html).length < 60_000);
    assert.match(html, /default-src 'none'; script-src 'sha256-[^']+'; style-src 'sha256-[^']+';/);
    sandbox.write('site/index.html', 'my blog');
    assert.equal((await write()).code, 2);
    assert.equal(sandbox.read('site/index.html'), 'my blog');
  });

  it('is printed by test-ask, which ends when the page answers', async () => {
    const sandbox = await createSandbox({ config: {} });
    const asking = sandbox.spawnTaskbell(['test-ask']);
    const address = await until('an address', () => /http:\S+(?=\n)/.exec(asking.output)?.[0]);
    const page = await openPage(browser, address);
    await button(page, 'Yes').click();
    await heading(page, 'Sent');
    await asking.waitFor('Answered on the answer page:\n  Yes');
  });

  it('shows a 200 KB context whole and as text, and answers five questions in one go', async () => {
    const context = `<img src=x onerror="document.title='run'">\n${'a line of the log\n'.repeat(11_500)}the end`;
    const { address, outcome } = await (await openDesk()).ask(FIVE_QUESTIONS(context));
    const page = await openPage(browser);
    const hosts = new Set<string>();
    page.on('request', (each) => hosts.add(new URL(each.url()).host));
    await page.goto(address);
    assert.equal(await page.getByLabel('Context').textContent(), context);
    assert.equal(await page.locator('img').count(), 0);
    const answers = await answerFiveQuestions(page);
    assert.deepEqual(await outcome, { status: 'answered', answers, surface: 'page' });
    await heading(page, 'Sent');
    assert.deepEqual([...hosts], [new URL(address).host]);
  });

  it('tells the loser of two pages, a page opened later, and an expired one', async () => {
    const desk = await openDesk();
    const { address, outcome } = await desk.ask(approvalOf('API_TOKEN=hunter2hunter2 ./deploy'));
    const [one, other] = [await openPage(browser, address), await openPage(browser, address)];
    assert.equal(await one.locator('.command').textContent(), 'API_TOKEN=hunter2hunter2 ./deploy');
    await button(other, 'Deny with a reason…').click();
    await other.getByLabel('Reason for the denial').fill('not today');
    await button(one, 'This session').click();
    assert.deepEqual(await outcome, { status: 'approved', scope: 'session', surface: 'page' });
    await heading(other, 'Already answered');
    await other.getByText('not today').waitFor();
    await heading(await openPage(browser, address), 'Already answered');
    await one.goto((await desk.ask(yesOrNo(), Date.now() + 300)).address);
    await heading(one, 'Expired');
  });

  it("refuses another host or origin, another request's key, and a call that is not sealed", async () => {
    const desk = await openDesk();
    const [first, second] = [await desk.ask(approvalOf()), await desk.ask(yesOrNo())];
    const { origin, port } = new URL(first.address);
    assert.equal(await statusOf(origin, 'GET'), 200);
    assert.equal(await statusOf(origin, 'GET', { Host: `rebound.example:${port}` }), 403);
    assert.equal(await statusOf(`${origin}/${first.id}`, 'POST', { Origin: 'https://other.example' }), 403);
    assert.equal(await statusOf(`${origin}/${first.id}`, 'POST'), 404);
    assert.equal(await statusOf(`${origin}/${first.id}`, 'GET'), 404);
    const page = await openPage(browser, second.address.replace(second.id, first.id));
    await heading(page, 'No request has this address');
    await page.goto(first.address.slice(0, -3));
    await heading(page, 'This link is damaged');
  });

  it('is reached on macOS through a private file, which goes with its request', async () => {
    const machine = { ...machineOf(await createSandbox({ config: false })), platform: 'darwin' as const };
    const { openShelf } = new MemoryStore();
    const requests = new RequestBook(openShelf, new FakeClock(), () => 'nonce');
    const { request } = requests.open(draftOf(yesOrNo()), ORIGIN);
    const hub = { machine, paths: pathsOf(machine), openShelf, requests, log: assert.fail };
    const desk = new DeskPage(hub, () => readFileSync(join(ROOT, 'dist/answer.html')));
    onCleanup(() => desk.dispose());
    const link = new URL((await desk.linkForBanner(request.id))!);
    assert.equal(statSync(link).mode & 0o077, 0);
    const page = await openPage(browser, link.href);
    await button(page, 'Yes').click();
    await heading(page, 'Sent');
    assert.ok(!existsSync(link));
  });

  it('keeps an address, and what was typed, across a change of hub', async () => {
    const desk = await openDesk();
    const { address, outcome } = await desk.ask(approvalOf());
    const page = await openPage(browser, address);
    await button(page, 'Deny with a reason…').click();
    await page.getByLabel('Reason for the denial').fill('keep src');
    await desk.sandbox.killHub();
    await until('the next hub to serve the page', async () => (await statusOf(address, 'GET')) === 200);
    await page.reload();
    await button(page, 'Send denial').click();
    assert.deepEqual(await outcome, { status: 'denied', reason: 'keep src', surface: 'page' });
  });

  it('voids its addresses when another program has taken the port, and tells that program no key', async () => {
    const desk = await openDesk();
    const { id, address } = await desk.ask(approvalOf());
    const { port, hash } = new URL(address);
    const page = await openPage(browser, address);
    await button(page, 'Approve').waitFor();
    const heard: string[] = [];
    const other = createServer((call, response) => {
      call.on('data', (body) => heard.push(JSON.stringify([call.url, call.headers, String(body)])));
      call.on('end', () => response.end());
    });
    onCleanup(() => other.close().closeAllConnections());
    // The port is taken as soon as it is free, long before the next hub has started.
    process.kill(desk.sandbox.hubPid()!, 'SIGKILL');
    other.on('error', () => other.listen(Number(port), '127.0.0.1')).listen(Number(port), '127.0.0.1');
    await page.getByText('Offline.').waitFor();
    await until('a call from the open page', () => heard.length > 0);
    assert.ok(!heard.join().includes(hash.slice(-22)));

    const next = new URL((await desk.hub.call('page', { id })).address);
    assert.notEqual(next.port, port);
    await page.goto(next.origin + hash);
    await heading(page, 'No request has this address');
    await page.goto(next.href);
    await button(page, 'Approve').waitFor();
  });
});
