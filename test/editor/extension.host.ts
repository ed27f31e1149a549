// Runs inside the extension host, in a home where an older version has been set up.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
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
      await client.call('answer', { id, answer: { status: 'dismissed' }, surface: 'terminal' });
      await until('no count', () => tabs().join() === 'Inbox', { seen: tabs });
    } finally {
      client.dispose();
    }
  });
});
