import assert from 'node:assert/strict';
import { type AgentId, installAgent } from '../rig/agents/agent';
import { startNtfy } from '../rig/ntfy';
import { type Card, startPhone } from '../rig/phone';
import { createSandbox } from '../rig/sandbox';

/** Some agents take half a minute to start on a busy machine. */
const PATIENCE_MS = 60_000;

/** A real agent after a real `taskbell setup`, in a home that needs quoting, whose user is away with the phone. */
export async function setUpAgent(id: AgentId, config: Record<string, string> = {}) {
  const ntfy = await startNtfy();
  const sandbox = await createSandbox({ config: { ...ntfy.config, PHONE_DELAY: '0', ...config }, home: 'awkward' });
  const agent = await installAgent(sandbox, id);
  const setup = await sandbox.taskbell(['setup', '--yes', '--agents', id, '--approvals']);
  assert.equal(setup.code, 0, setup.stderr);
  const phone = await startPhone(ntfy);
  /** The next card with this text and, if given, this button. */
  const card = (text: string, button?: string) => {
    const fits = (each: Card) => each.text.includes(text) && (!button || each.buttons.includes(button));
    return phone.nextCard(Object.assign(fits, { toString: () => text }), PATIENCE_MS);
  };
  return { ntfy, sandbox, agent, phone, card };
}
