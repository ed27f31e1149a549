import assert from 'node:assert/strict';
import { Tools } from '../../mcp-server/tools';
import { ORIGIN } from '../rig/fake-hub';
import { hubClient, machineOf, sitAtDesk } from '../rig/hub-client';
import { connectMcp } from '../rig/mcp';
import { createSandbox } from '../rig/sandbox';
import { until } from '../rig/until';

const SHIP = { questions: [{ question: 'Ship it?', options: ['Yes', 'No'] }] };

async function start(config = {}, name?: string) {
  const sandbox = await createSandbox({ config });
  return { sandbox, mcp: await connectMcp(sandbox, { name }), desk: sitAtDesk(sandbox) };
}

describe('the MCP server', () => {
  it('offers three tools that need no confirmation, and starts no hub until one is called', async () => {
    const sandbox = await createSandbox();
    const { tools } = await (await connectMcp(sandbox)).client.listTools();
    assert.deepEqual(
      tools.map(({ name }) => name),
      ['ask', 'wait_for_answer', 'notify'],
    );
    for (const { annotations, description } of tools) {
      assert.deepEqual([annotations?.readOnlyHint, annotations?.openWorldHint], [true, false]);
      assert.ok(description!.length < 2000);
    }
    assert.match(JSON.stringify(tools[0]!.inputSchema), /Short labels to choose from/);
    assert.equal(sandbox.hubPid(), undefined);
  });

  it('returns the answers as text and as data, with progress while it waits', async () => {
    const { mcp, desk } = await start({}, 'claude-code');
    const progress: unknown[] = [];
    const questions = [
      { question: 'Which checks?', options: ['Lint', 'Tests'], multiSelect: true },
      { question: 'Name?' },
    ];
    const call = mcp.call(
      'ask',
      { questions, context: 'log' },
      { onprogress: ({ message }) => progress.push(message) },
    );
    const { id, origin } = await desk.request();
    assert.deepEqual([origin.agentName, origin.project, origin.branch], ['Claude Code', 'shop', 'main']);
    await until('progress', () => progress.length > 0);
    await desk.answer(id, { status: 'answered', answers: [['Lint', 'Tests'], ['cart']] });
    const { text, structured } = await call;
    assert.match(text, /Q: Which checks\?\nA: Lint, Tests\n\nQ: Name\?\nA: cart/);
    assert.deepEqual(structured, {
      status: 'answered',
      answers: [
        { question: 'Which checks?', answer: ['Lint', 'Tests'] },
        { question: 'Name?', answer: ['cart'] },
      ],
    });
  });

  it('withdraws the question when the call is cancelled, and when the client goes', async () => {
    const { mcp, desk } = await start();
    const cancel = new AbortController();
    void mcp.call('ask', SHIP, { signal: cancel.signal });
    const first = await desk.request();
    cancel.abort();
    assert.deepEqual(await desk.outcomeOf(first.id), {
      status: 'withdrawn',
      reason: 'the agent cancelled the question',
    });
    void mcp.call('ask', SHIP);
    const second = await desk.request();
    await mcp.close();
    assert.equal((await desk.outcomeOf(second.id)).status, 'withdrawn');
  });

  it('reports an expired or dismissed question as a result, not an error', async () => {
    const { mcp, desk, sandbox } = await start();
    const call = mcp.call('ask', SHIP);
    const { id } = await desk.request();
    await desk.answer(id, { status: 'dismissed' });
    assert.deepEqual([(await call).structured, (await call).isError], [{ status: 'dismissed', id }, false]);
    sandbox.writeConfig({ ASK_TIMEOUT: 1 });
    const expired = await mcp.call('ask', SHIP);
    assert.deepEqual([expired.structured?.status, expired.isError], ['expired', false]);
  });

  it('refuses input past a limit, and names the limit', async () => {
    const { mcp } = await start();
    assert.match((await mcp.call('ask', { ...SHIP, context: 'x'.repeat(256 * 1024 + 1) })).text, /256 KiB/);
    assert.match((await mcp.call('ask', { questions: [] })).text, /1 to 5 questions/);
    assert.match((await mcp.call('notify', { message: ' ' })).text, /message is empty/);
  });

  it('says when a notification was shown nowhere', async () => {
    const { mcp } = await start();
    assert.match((await mcp.call('notify', { message: 'Built.' })).text, /shown nowhere/);
  });

  it('returns pending in time, ignores a cancel after that, and keeps an answer that comes between calls', async () => {
    const sandbox = await createSandbox();
    const desk = sitAtDesk(sandbox);
    const tools = new Tools(machineOf(sandbox), hubClient(sandbox));
    const late = new AbortController();
    const caller = { source: ORIGIN, waitMs: 1, signal: late.signal, progress: () => {} };
    const pending = await tools.ask(SHIP, caller);
    const { id } = await desk.request();
    assert.deepEqual(pending.structured, { status: 'pending', id });
    late.abort();
    assert.equal((await desk.answer(id, { status: 'answered', answers: [['No']] })).result, 'accepted');
    const { structured } = await tools.waitForAnswer(id, {
      ...caller,
      waitMs: 20_000,
      signal: new AbortController().signal,
    });
    assert.deepEqual(structured?.answers, [{ question: 'Ship it?', answer: ['No'] }]);
  });
});
