// Every message between the hub and its clients: one JSON object a line. Two versions can meet on one socket,
// so add calls and optional fields, and never change the meaning of one that exists.
import * as z from 'zod/mini';
import { AgentEvent, Fate } from '../agents/agent-event';
import { Overrides, Source } from '../requests/origin';
import { Answer, Outcome, Receipt, Surface } from '../requests/outcome';
import { Delivery, Ping, PingDraft } from '../requests/ping';
import { Id, RequestDraft } from '../requests/request';
import { Session } from '../sessions/session';
import { SnapshotUpdate } from './snapshot';

/** What an editor window tells the hub about itself, whenever it changes. */
export const WindowState = z.object({
  focused: z.boolean(),
  /** The user has touched it lately. */
  active: z.boolean(),
  /** Over SSH or in a container, where a desktop banner would appear on the wrong machine. */
  remote: z.boolean(),
  folders: z.array(z.string()),
  terminalPids: z.array(z.int()),
  /** Missing once the user has turned from that terminal to a file. */
  activeTerminalPid: z.optional(z.int()),
  /** An address that raises the editor and shows the inbox, for a click on a banner. */
  inboxUri: z.optional(z.string()),
});
export type WindowState = z.infer<typeof WindowState>;

const Nothing = z.object({});
/** What the hub did about a hook's news, for the hook's log. */
const Did = z.object({ did: z.string() });

const DECLARED = {
  /** From a newer hub, which holds the next claim already, or before TaskBell's files are removed. */
  retire: { params: Nothing, result: Nothing },

  /** Saves and shows a request, or attaches to it again. It is withdrawn when this connection ends. */
  open: { params: RequestDraft, result: Nothing },
  /** Returns once the request has closed. */
  outcome: { params: z.object({ id: Id }), result: Outcome },
  /** The asker has the outcome, so the hub may forget it. */
  collect: { params: z.object({ id: Id }), result: Nothing },
  withdraw: { params: z.object({ id: Id, reason: z.string() }), result: Nothing },
  answer: { params: z.object({ id: Id, answer: Answer, surface: Surface }), result: Receipt },
  /** Where this request can be answered in a browser on this machine. */
  page: { params: z.object({ id: Id }), result: z.object({ address: z.string() }) },
  revoke: { params: z.object({ id: Id }), result: z.object({ revoked: z.boolean() }) },

  report: {
    params: z.object({ source: Source, event: AgentEvent, overrides: Overrides, followUp: z.optional(RequestDraft) }),
    result: Did,
  },
  /** Before an agent's own prompt is opened: whether to ask, to leave it to the agent, or to repeat the gate's approval. */
  offer: { params: RequestDraft, result: z.object({ next: z.enum(['ask', 'leave', 'approve']), why: z.string() }) },
  /** What became of a tool call, and when one that ran began. */
  fate: {
    params: z.object({ source: Source, key: z.string(), fate: Fate, startedAt: z.optional(z.number()) }),
    result: Did,
  },
  ping: { params: PingDraft, result: z.object({ deliveries: z.array(Delivery) }) },
  /** Quiets pings until this time. 0 ends the snooze. */
  snooze: { params: z.object({ until: z.number() }), result: Nothing },

  /** Starts `snapshot` notices. The first comes before the result. */
  watch: { params: Nothing, result: Nothing },
  window: { params: WindowState, result: Nothing },
  /** Asks the window that holds a session to show it. */
  reveal: { params: z.object({ sessionKey: z.string() }), result: z.object({ found: z.boolean() }) },
};

export type CallName = keyof typeof DECLARED;
export type Params<Name extends CallName> = z.infer<(typeof DECLARED)[Name]['params']>;
export type Result<Name extends CallName> = z.infer<(typeof DECLARED)[Name]['result']>;

export const CALLS: {
  [Name in CallName]: { params: z.ZodMiniType<Params<Name>>; result: z.ZodMiniType<Result<Name>> };
} = DECLARED;

export function isCallName(name: string): name is CallName {
  return Object.hasOwn(CALLS, name);
}

/** The calls that a hook may also leave in the drop box. */
export const DroppedCall = z.discriminatedUnion('name', [
  z.object({ name: z.literal('open'), params: DECLARED.open.params }),
  z.object({ name: z.literal('report'), params: DECLARED.report.params }),
  z.object({ name: z.literal('fate'), params: DECLARED.fate.params }),
]);
export type DroppedCall = z.infer<typeof DroppedCall>;

/** What the hub asks of one editor window. */
export const WindowNotice = z.discriminatedUnion('type', [
  /** `title` and `note` are the user's own wording, if they have any. */
  z.object({ type: z.literal('toast-request'), id: Id, title: z.optional(z.string()), note: z.optional(z.string()) }),
  /** `title` and `body` are the ping in the user's wording. */
  z.object({ type: z.literal('toast-ping'), ping: Ping, title: z.string(), body: z.string() }),
  z.object({ type: z.literal('reveal-session'), session: Session, terminalPid: z.optional(z.int()) }),
  z.object({ type: z.literal('reveal-inbox') }),
]);
export type WindowNotice = z.infer<typeof WindowNotice>;

export const Notice = z.union([z.object({ type: z.literal('snapshot'), update: SnapshotUpdate }), WindowNotice]);
export type Notice = z.infer<typeof Notice>;

/** The hub replies with `{call, result}` or `{call, error}`, and sends `{notice}` unasked. */
export const ToHub = z.object({ call: z.int(), name: z.string(), params: z.unknown() });

/** First on every connection, both ways. Each side shows a key from the hub's claim, which only this user can read. */
export const Hello = z.object({ key: z.string() });
