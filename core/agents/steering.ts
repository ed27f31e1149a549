// The side of an adapter that answers an agent's own prompts and gives it a next instruction.
// It is apart from the adapters, so that the gate's ordinary path loads none of it.
import type { Machine } from '../machine';
import type { Answer } from '../requests/outcome';
import type { Request, RequestBody } from '../requests/request';
import { claudeSteering } from './claude-steering';
import { codexSteering } from './codex-steering';
import { devinSteering } from './devin-steering';
import type { Reply } from './hooks';
import type { Payload } from './payload';

export interface Steering {
  /** Whether its dialog shows while the `prompt` hook waits, or only afterwards. */
  dialog: 'racing' | 'held';
  /** What a `prompt` payload asks, or why it is left to the desk. */
  prompt(payload: Payload, scene: PromptScene): RequestBody | string;
  /** What approving this call allows beyond its command. It completes "it …". */
  caveat?(payload: Payload): string | undefined;
  /** What makes the agent take this answer. */
  reply(answer: Answer, payload: Payload): Reply;
  /** What is the same in every hook payload about one tool call. */
  callOf(payload: Payload): unknown;
  /** Whether a subagent made the call, so that it can outlive the turn. */
  isOfSubagent?(payload: Payload): boolean;
  /** How long the tool of a `tool` payload ran, in milliseconds. */
  ranFor?(payload: Payload): number;
  /** What a gate prints to have the agent show its dialog. Undefined unless the `prompt` hook is sure to follow. */
  raise?(payload: Payload, machine: Machine, reason: string): Reply | undefined;
  /** Whether the transcript says that the user stopped this call while it ran, of which no hook hears. */
  wasCutShort?(request: Request): boolean;
  followUps?: {
    /** Whether someone's terminal stays open after this turn. */
    isInteractive(payload: Payload, machine: Machine): boolean;
    /** What the `wake` hook prints. Without it, the hub delivers the instruction through the agent's channel. */
    wake?: (instruction: string) => Reply;
  };
}

export interface PromptScene {
  machine: Machine;
  cwd: string;
}

const STEERING = new Map([
  ['claude-code', claudeSteering],
  ['codex', codexSteering],
  ['windsurf', devinSteering],
]);

export function steeringOf(agent: string): Steering | undefined {
  return STEERING.get(agent);
}

/** Why the gate asks, with all that an approval would allow. */
export function gateReason(agent: string, payload: Payload, risk: string): string {
  const caveat = steeringOf(agent)?.caveat?.(payload);
  return caveat ? `${risk}, and ${caveat}` : risk;
}
