import * as vscode from 'vscode';
import type { Machine } from '../../core/machine';

/** Puts the editor's proxy where set-up looks for one. Only the user's own settings count, never a workspace's. */
export function withEditorProxy(machine: Machine): Machine {
  const own = (name: string): string | undefined => {
    const value = vscode.workspace.getConfiguration('http').inspect(name)?.globalValue;
    return typeof value === 'string' || Array.isArray(value) ? String(value) : undefined;
  };
  const { env } = machine;
  const proxy = own('proxy');
  return proxy
    ? { ...machine, env: { ...env, HTTPS_PROXY: proxy, NO_PROXY: own('noProxy') || env.NO_PROXY } }
    : machine;
}
