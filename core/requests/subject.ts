// What an approval is about, as every surface shows it.
import { visibleCommand } from '../text';
import type { ApprovalBody } from './request';

/** The reason of a prompt that is the agent's own, and that the gate had nothing against. */
export const OWN_REASON = "needs permission under the agent's own rules";

const WORDS = {
  command: { noun: 'command', ask: 'Run this?' },
  edit: { noun: 'edit', ask: 'Make this edit?' },
  plan: { noun: 'plan', ask: 'Go ahead with this plan?' },
  tool: { noun: 'tool call', ask: 'Use this tool?' },
};

export function wordsFor({ subject }: ApprovalBody): { noun: string; ask: string } {
  return WORDS[subject?.type ?? 'command'];
}

/** All that an Approve button must stand beside, with hidden characters spelled out. */
export function wholeText({ command, subject }: ApprovalBody): string {
  return subject ? `${visibleCommand(command)}\n\n${visibleContent(subject.content)}` : visibleCommand(command);
}

/** Files are indented with tabs, which hide nothing there. */
export function visibleContent(content: string): string {
  return content.split('\t').map(visibleCommand).join('\t');
}
