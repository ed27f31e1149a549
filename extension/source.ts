import * as vscode from 'vscode';
import type { Machine } from '../core/machine';
import type { Source } from '../core/requests/origin';
import { describeDesktop } from '../core/sessions/terminal';

/** This window, as the sender of a ping or question of its own. */
export function editorSource(machine: Machine, agentName: string, place: { cwd?: string; pid?: number } = {}): Source {
  return {
    agent: 'editor',
    agentName,
    cwd: place.cwd ?? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? machine.home,
    terminal: { ...describeDesktop(machine), pids: place.pid ? [place.pid] : [], path: machine.env.PATH },
  };
}
