// Runs inside the extension host, in a home where an older version has been set up.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import * as vscode from 'vscode';
import { readClaim } from '../../core/hub/claims';
import { HubClient } from '../../core/hub/client';
import type { Snapshot } from '../../core/hub/snapshot';
import { readRuntimeRecord } from '../../core/install/runtime-record';
import { thisMachine } from '../../core/machine';
import { pathsOf } from '../../core/paths';
import { VERSION } from '../../core/version';
import { until } from '../rig/until';

const extension = vscode.extensions.getExtension('taskbell.taskbell')!;
const paths = pathsOf(thisMachine());
const tabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs.map(({ label }) => label));

/** The callbacks of the timers that are set in this process and whose code is in the extension's bundles. */
async function ownTimers(): Promise<string[]> {
  const bundles = ['extension', 'hub'].map((name) =>
    readFileSync(`${extension.extensionPath}/dist/${name}.cjs`, 'utf8'),
  );
  const sample = setTimeout(() => undefined);
  Object.assign(globalThis, { timerPrototype: Object.getPrototypeOf(sample) });
  const session = new Session();
  session.connect();
  try {
    const { result: prototype } = await session.post('Runtime.evaluate', { expression: 'timerPrototype' });
    const { objects } = await session.post('Runtime.queryObjects', { prototypeObjectId: prototype.objectId! });
    const { result } = await session.post('Runtime.callFunctionOn', {
      objectId: objects.objectId,
      functionDeclaration:
        'function () { return this.filter((t) => t._onTimeout && !t._destroyed).map((t) => String(t._onTimeout)); }',
      returnByValue: true,
    });
    return result.value.filter((code: string) => bundles.some((bundle) => bundle.includes(code)));
  } finally {
    session.disconnect();
  }
}

const noTimers = () => until('no timer', async () => (await ownTimers()).length === 0, { seen: ownTimers });

describe('the extension', () => {
  before(() => extension.activate());

  it('registers the commands that its manifest declares, and no others', async () => {
    // The editor adds commands of its own under each view's id.
    const registered = (await vscode.commands.getCommands()).filter((id) => /^taskbell\.\w+$/.test(id));
    const declared = extension.packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(new Set(registered), new Set(declared));
  });

  it('hosts the hub in its own process', async () => {
    const { pid, host } = await until('a claim', () => readClaim(paths));
    assert.deepEqual({ pid, host }, { pid: process.pid, host: 'editor' });
  });

  it('brings an older runtime up to date', async () => {
    await until('the refresh', () => readRuntimeRecord(thisMachine())?.version === VERSION);
    assert.ok(
      readFileSync(`${paths.data}/runtime/mcp.cjs`).equals(readFileSync(`${extension.extensionPath}/dist/mcp.cjs`)),
    );
  });

  it('has no timer at all while it is idle', noTimers);

  it('counts a test question in the one inbox tab, until it is answered', async () => {
    const client = new HubClient(paths, async () => undefined);
    let snapshot: Snapshot | undefined;
    client.watch({ onSnapshot: (latest) => (snapshot = latest) });
    try {
      await vscode.commands.executeCommand('taskbell.openInboxPanel');
      await vscode.commands.executeCommand('taskbell.openInboxPanel');
      await vscode.commands.executeCommand('taskbell.askTestQuestion');
      await until('the count', () => tabs().join() === 'Inbox (1)', { seen: tabs });
      const { id } = await until('the question', () => snapshot?.open[0]);
      assert.notDeepEqual(await ownTimers(), []);
      await client.call('answer', { id, answer: { status: 'dismissed' }, surface: 'terminal' });
      await until('no count', () => tabs().join() === 'Inbox', { seen: tabs });
      await noTimers();
    } finally {
      client.dispose();
    }
  });
});
