import { defersToOwnEntry, trueCaller } from '../core/agents/borrowed-entries';
import { type Reply, type Role, ROLES } from '../core/agents/hooks';
import { Payload } from '../core/agents/payload';
import { hookedAdapter } from '../core/agents/registry';
import { SELF_CHECK, selfCheckReply } from '../core/agents/self-check';
import { messageOf } from '../core/errors';
import { logHook } from '../core/logs/hook-log';
import type { Machine } from '../core/machine';
import { pathsOf } from '../core/paths';
import { type Call, type Conclusion, noOpinion } from './call';
import { readPayload } from './stdin';

/** `argument` is the payload of an agent that passes it that way. Whatever goes wrong, the agent gets a reply. */
export async function runHook(machine: Machine, id: string, named: string, argument?: string): Promise<Reply> {
  const owner = hookedAdapter(id);
  const role = ROLES.find((known) => known === named);
  if (!owner || !role) {
    throw new Error(`"hook ${id} ${named}" is not a hook that it knows. Run "taskbell setup" again.`);
  }
  const paths = pathsOf(machine);
  let call: Call | undefined;
  let conclusion: Conclusion;
  try {
    const payload = argument === undefined ? await readPayload() : Payload.parse(argument);
    if (!payload) throw new Error('it is not a JSON object');
    if (Object.keys(SELF_CHECK).every((key) => payload.has(key))) return { stdout: selfCheckReply(id, role) };
    const adapter = trueCaller(owner, payload, machine);
    const caller = adapter.hooks.caller(payload, machine);
    call = { machine, paths, adapter, payload, caller: { ...caller, cwd: caller.cwd ?? process.cwd() } };
    conclusion =
      adapter !== owner && (await defersToOwnEntry(adapter, role, machine))
        ? noOpinion('passed', `left to ${adapter.name}'s own entry; this one is ${owner.name}'s`)
        : await conclude(call, role);
  } catch (error) {
    const problem = `${call ? 'the hook call could not be handled' : "the hook's payload could not be read"}: ${messageOf(error)}`;
    conclusion =
      role === 'gate'
        ? await (await import('./gate')).gateFailed(machine, call?.adapter ?? owner, call, problem)
        : noOpinion('failed', problem);
  }
  const { id: agent, hooks } = call?.adapter ?? owner;
  const { verdict, result, detail } = conclusion;
  logHook(paths, {
    agent,
    role,
    hook: call?.caller.hook.slice(0, 80),
    cwd: call?.caller.cwd.slice(0, 1000),
    result,
    detail,
  });
  return conclusion.reply ?? hooks.reply(verdict, call?.payload);
}

async function conclude(call: Call, role: Role): Promise<Conclusion> {
  if (role === 'gate') return (await import('./gate')).gate(call);
  if (role === 'prompt') return (await import('./prompt')).prompt(call);
  if (role === 'tool') return (await import('./tool-call')).toolRan(call);
  if (role === 'wake') return (await import('./follow-up')).wake(call);
  const news = call.adapter.hooks.news(call.payload);
  return typeof news === 'string' ? noOpinion('ignored', news) : (await import('./report')).report(call, news);
}
