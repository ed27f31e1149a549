/** A payload that any agent's hook answers without asking, pinging or counting as heard from. For `doctor`. */
export const SELF_CHECK = { taskbell_self_check: true };

/** What the hook prints for it. */
export function selfCheckReply(agent: string, role: string): object {
  return { taskbell: 'ok', agent, role };
}
