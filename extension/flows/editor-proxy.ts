import * as vscode from 'vscode';
import type { EditorProxy } from '../../core/install/network';

/** Only the user's own settings count, never a workspace's. */
export function editorProxy(): EditorProxy {
  const own = (name: string): string | undefined => {
    const value = vscode.workspace.getConfiguration('http').inspect(name)?.globalValue;
    return typeof value === 'string' || Array.isArray(value) ? String(value) : undefined;
  };
  return { proxy: own('proxy'), noProxy: own('noProxy') };
}
