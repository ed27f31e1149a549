import type { Machine } from '../machine';
import type { Answer } from '../requests/outcome';
import type { Request } from '../requests/request';
import { keyOf } from './call-key';
import { claudeCode } from './claude-code';
import { isOfSubagent, permissionDecision } from './claude-format';
import { answersAlone } from './claude-rivals';
import { bodyAbout, decisionReply, permissionBody, questionsIn, refusalOf } from './own-prompts';
import { Payload } from './payload';
import type { Steering } from './steering';
import { findLast } from './transcript';

const QUESTION_TOOL = 'AskUserQuestion';
const PLAN_TOOL = 'ExitPlanMode';
/** In `dontAsk` a dialog is an instant deny, and a mode that is not listed is unknown. */
const MODES_WITH_DIALOGS = ['default', 'acceptEdits', 'plan', 'auto', 'bypassPermissions'];

export const claudeSteering: Steering = {
  dialog: 'racing',
  prompt(payload, scene) {
    const input = payload.at('tool_input');
    switch (payload.text('tool_name')) {
      case QUESTION_TOOL:
        return questionsIn(input);
      case PLAN_TOOL: {
        const content = input.text('plan');
        return content
          ? bodyAbout('Plan', { type: 'plan', content }, 'ends plan mode')
          : 'the plan is not in the payload';
      }
      default: {
        const body = permissionBody(payload, claudeCode.hooks.action(payload, scene.machine), scene);
        return { ...body, reason: caveat(payload) ?? body.reason };
      }
    }
  },
  caveat,
  reply: (answer, payload) => decisionReply(decisionOf(answer, payload)),
  // By the time that it has run, a question's input holds the answers, and a plan's may be empty.
  callOf(payload) {
    const [tool, input] = [payload.text('tool_name'), payload.at('tool_input')];
    const questions = input.list('questions').map((question) => question.text('question'));
    const about = tool === QUESTION_TOOL ? questions : tool === PLAN_TOOL ? '' : input;
    return [payload.text('agent_id'), tool, about];
  },
  isOfSubagent,
  ranFor: (payload) => Number(payload.at('duration_ms').toJSON()) || 0,
  raise(payload, machine, reason) {
    const hasDialogs = MODES_WITH_DIALOGS.includes(payload.text('permission_mode') ?? '') && !isOfSubagent(payload);
    return hasDialogs && isAttended(machine) && answersAlone(payload, machine)
      ? permissionDecision('ask', reason)
      : undefined;
  },
  wasCutShort,
  followUps: {
    isInteractive: (_payload, machine) => isAttended(machine),
    wake: (instruction) => ({ stderr: `The user replied through TaskBell:\n${instruction}`, exitCode: 2 }),
  },
};

function caveat(payload: Payload): string | undefined {
  return payload.at('tool_input').at('dangerouslyDisableSandbox').toJSON() ? 'runs outside the sandbox' : undefined;
}

function decisionOf(answer: Answer, payload: Payload): object {
  const input = payload.at('tool_input');
  switch (answer.status) {
    case 'approved':
      // A plan's dialog ignores a bare allow.
      return { behavior: 'allow', ...(payload.text('tool_name') === PLAN_TOOL && { updatedInput: input }) };
    case 'answered': {
      const questions = input.list('questions');
      const pairs = questions.map((question, index) => [question.text('question'), answer.answers[index]?.join(', ')]);
      return { behavior: 'allow', updatedInput: { questions, answers: Object.fromEntries(pairs) } };
    }
    default:
      return { behavior: 'deny', message: refusalOf(answer) };
  }
}

/** An Esc in the dialog and an Esc after a "Yes" send the hook the same signal (2.1.358). */
function wasCutShort({ origin: { transcript }, call, createdAt }: Request): boolean {
  const blocksOf = (line: Payload): Payload[] => line.at('message').list('content');
  const isTheCall = (block: Payload): boolean =>
    keyOf(claudeSteering, new Payload({ tool_name: block.text('name'), tool_input: block.at('input').toJSON() })) ===
    call?.key;
  const id = findLast(transcript, (line) =>
    Date.parse(line.text('timestamp') ?? '') <= createdAt ? blocksOf(line).find(isTheCall)?.text('id') : undefined,
  );
  const result = id && findLast(transcript, (line) => blocksOf(line).find((block) => block.text('tool_use_id') === id));
  return result instanceof Payload && (result.text('content') ?? '').includes('stopped while running');
}

/** Claude Code sets these for each hook, over whatever a repository's settings say (2.1.358). */
function isAttended({ env }: Machine): boolean {
  return env.CLAUDE_CODE_ENTRYPOINT === 'cli' && env.CLAUDE_CODE_SESSION_ATTENDED === '1';
}
