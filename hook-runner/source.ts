import type { Source } from '../core/requests/origin';
import { describeDesktop, describeTerminal } from '../core/sessions/terminal';
import type { Call } from './call';

export function sourceOf({ adapter, caller: { cwd, sessionId, pid, transcript }, machine }: Call): Source {
  return {
    agent: adapter.id,
    agentName: adapter.name,
    cwd,
    sessionId,
    pid,
    transcript,
    terminal: adapter.hooks.detachedFromTerminal ? describeDesktop(machine) : describeTerminal(machine),
  };
}
