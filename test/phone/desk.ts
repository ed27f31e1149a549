import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathsOf } from '../../core/paths';
import type { Origin } from '../../core/requests/origin';
import type { RequestBody, RequestDraft } from '../../core/requests/request';
import { draftOf } from '../rig/fake-hub';
import { hubClient, machineOf, sitAtDesk } from '../rig/hub-client';
import type { Ntfy } from '../rig/ntfy';
import type { Card, Phone } from '../rig/phone';
import { type Config, createSandbox } from '../rig/sandbox';

export const APPROVED = { status: 'approved', scope: 'once', surface: 'phone' };
export const answered = (...answers: string[][]) => ({ status: 'answered', answers, surface: 'phone' });

/** A machine with the built hub, an agent that asks, and a person at the editor. */
export async function openDesk(ntfy: Ntfy, config: Config = {}) {
  const sandbox = await createSandbox({ config: { ...ntfy.config, ...config } });
  const agent = hubClient(sandbox);
  const desk = sitAtDesk(sandbox);
  const source = { agent: 'robot', agentName: 'Robot', cwd: sandbox.project, sessionId: 'one' };
  const ask = (body: RequestBody, more: Partial<RequestDraft> = {}, who: Partial<Origin> = {}) => {
    const draft = draftOf(body, { source: { ...source, sessionTitle: 'Fix the cart', ...who }, ...more });
    const asking = agent.ask(draft);
    // A test may end while it is open.
    asking.outcome.catch(() => {});
    return { ...asking, id: draft.id };
  };
  const pushIs = (id: string, state: string) =>
    desk.sees(`a push that is ${state}`, ({ phone }) => phone.pushes[id]?.state === state && phone.pushes[id]);
  const paths = pathsOf(machineOf(sandbox));
  const hubLog = () => sandbox.read(paths.hubLog);
  const hubRecord = (kind: string, id: string) => sandbox.readJson(join(paths.hub, kind, `${id}.json`)).record;
  return { sandbox, agent, source, ask, pushIs, hubLog, hubRecord, ...desk };
}

export function codeOn(card: Card): string {
  const code = /[Tt]ype:? ([a-z]\d{2,3}) /.exec(card.message)?.[1];
  assert.ok(code, `no code on: ${card.text}`);
  return code;
}

/** Types as this kind of phone can: in the topic, or in the browser. */
export async function typeFor(phone: Phone, card: Card, text: string): Promise<void> {
  await (phone.mode === 'android' ? phone : await card.open('Type answer')).type(text);
}

/** The command on a side card, as a reader joins its rows. */
export function unwrap(message: string): string | undefined {
  return /^(`{3,})\n([^]*)\n\1(?:\n\n|$)/.exec(message)?.[2]?.replaceAll('↩\n', '');
}

export const titled = (events: { title?: string }[], start: string) =>
  events.filter(({ title }) => title?.startsWith(start));
