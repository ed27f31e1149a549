import { isOfSubagent, permissionDecision } from './claude-format';
import { codex } from './codex';
import { decisionReply, permissionBody, questionsIn, refusalOf } from './own-prompts';
import type { Steering } from './steering';
import { firstLine } from './transcript';

export const codexSteering: Steering = {
  dialog: 'held',
  isOfSubagent,
  prompt(payload, scene) {
    const input = payload.at('tool_input');
    if (payload.text('hook_event_name') === 'PreToolUse') return questionsIn(input);
    // It names the command that is running, but asks to let that reach a host.
    if (input.text('description')?.startsWith('network-access')) return 'it asks for more than its command says';
    return permissionBody(payload, codex.hooks.action(payload, scene.machine), scene);
  },
  reply(answer, payload) {
    if (payload.text('hook_event_name') !== 'PreToolUse') {
      return decisionReply(
        answer.status === 'approved' ? { behavior: 'allow' } : { behavior: 'deny', message: refusalOf(answer) },
      );
    }
    // A hook has no field for an answer, but the reason of its deny reaches the model.
    if (answer.status !== 'answered') return permissionDecision('deny', refusalOf(answer));
    const questions = payload.at('tool_input').list('questions');
    const lines = questions.map(
      (question, index) => `${question.text('question')} ${answer.answers[index]?.join(', ')}`,
    );
    return permissionDecision('deny', `The user has answered already, through TaskBell:\n${lines.join('\n')}`);
  },
  // The prompt adds a description to a command's input. `cwd` is the folder that the model chose for this call.
  callOf(payload) {
    const input = payload.at('tool_input');
    return [payload.text('turn_id'), payload.text('cwd'), payload.text('tool_name'), input.text('command') ?? input];
  },
  followUps: {
    isInteractive(payload) {
      const source = firstLine(payload.text('transcript_path'))?.at('payload').text('source');
      return source !== undefined && source !== 'exec';
    },
  },
};
